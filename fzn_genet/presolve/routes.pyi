class Routes:
    is_tour: bool
