"""Small random data for the examples, with the zeros, ties and tight limits that their own data lacks."""

from math import prod

from random_models import text


def draw_data(name, random):
    """The text of a data file."""

    def numbers(count, high, low=0):
        return [random.randint(low, high) for _ in range(count)]

    def array(high, *ranges, low=0):
        count = prod(len(span) for span in ranges)
        spans = ",".join(f"{span[0]}..{span[-1]}" for span in ranges)
        return f"array{len(ranges)}d({spans},{numbers(count, high, low)})"

    def pairs(count, among):
        chosen = [item for _ in range(count) for item in sorted(random.sample(range(1, among + 1), 2))]
        return f"array2d(1..{count},1..2,{chosen})"

    def sets(count, among):
        return text([frozenset(numbers(3, among, 1)) for _ in range(count)])

    def up_to(count):
        return range(1, count + 1)

    least = random.randint(0, 1)
    machines = [machine for _ in range(4) for machine in numbers(3, 3, 1)]
    shop = {"jobs": 4, "steps": 3, "machine": f"array2d(1..4,1..3,{machines})"}
    shop["duration"] = array(4, up_to(4), up_to(3), low=least)
    routes = {"customers": 5, "vehicles": random.randint(1, 3), "capacity": random.randint(5, 14)}
    routes |= {"demand": numbers(5, 4, 1), "distance": array(9, range(6), range(6), low=least)}
    modes = [duration for _ in range(6) for duration in random.sample([*numbers(2, 4), random.randint(1, 4)], 3)]
    choices = {"jobs": 3, "steps": 2, "machines": 3, "duration": f"array3d(1..3,1..2,1..3,{modes})"}
    data = {
        "alternatives": choices,
        "machine_choice": choices,
        "crates": {"limit": 10, "crates": 5, "weight": numbers(6, 8, least)},
        "paper_rolls": {"roll": 10, "rolls": 5, "width": numbers(4, 8, least), "ordered": numbers(4, 3, least)},
        "fabric": {"width": 5, "size": array(5, up_to(6), up_to(2), low=1), "turnable": "{1,2}"},
        "job_shop": shop,
        "job_shop_big_m": shop,
        "flexible_shop": {"jobs": 3, "steps": 2, "machines": 2, "due": numbers(3, 8)}
        | {"duration": array(5, up_to(3), up_to(2), up_to(2), low=least)},
        "project": {"tasks": 7, "resources": 2, "duration": numbers(7, 4), "precedes": pairs(4, 7)}
        | {"demand": array(3, up_to(2), up_to(7)), "capacity": numbers(2, 5, 3)},
        "project_modes": {"tasks": 5, "modes": 2, "precedes": pairs(3, 5), "crew": 3, "budget": random.randint(4, 12)}
        | {key: array(3, up_to(5), up_to(2), low=least) for key in ("duration", "workers", "price")}
        | {"holiday": numbers(3, 3)},
        "deliveries": routes,
        "deliveries_by_arcs": routes,
        "deliveries_with_rules": routes | {"deadline": numbers(5, 30, 8)},
        "round_trip": {"stops": 7, "distance": array(9, up_to(7), up_to(7))},
        "floor_plan": {"rooms": 6, "apart": random.randint(0, 6)}
        | {key: array(7, up_to(6), up_to(6)) for key in ("trips", "distance")},
        "flow_line": {"jobs": 5, "machines": 3, "duration": array(9, up_to(3), up_to(5), low=least)},
        "staffing": {"people": 3, "jobs": 6, "available": numbers(3, 10, 3)}
        | {key: array(6, up_to(3), up_to(6), low=least) for key in ("fee", "hours")},
        "stations": {"sites": 10, "price": numbers(10, 5, least), "reached_from": sets(9, 10), "rivals": "{1,2,3}"},
        "containers": {"limit": 10, "weight": numbers(6, 8), "clash": pairs(3, 6)},
        "channels": {"masts": 6, "groups": sets(5, 6)},
    }[name]
    return "".join(f"{key} = {value};\n" for key, value in data.items())
