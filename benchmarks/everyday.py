"""Writes seeded data for the ten everyday models in models/, as FOLDER/MODEL.json."""

import json
from collections import Counter
from itertools import combinations
from math import dist
from pathlib import Path
from random import Random

import click


def draws(random, count, low, high):
    return [random.randint(low, high) for _ in range(count)]


def roster(random, nurses=40, days=28):
    needed = [[nurses // share + random.randint(-1, 1) for share in (4, 5, 9)] for _ in range(days)]
    wish = [[random.choice([1, 1, 2, 3]) * (random.random() < 0.25) for _ in range(days)] for _ in range(nurses)]
    return {"needed": needed, "wish": wish, "contract": random.choices([12, 16, 18, 20], k=nurses)}


def exams(random, count=180, students=2500):
    def courses():
        centre = random.randrange(count)
        return sorted({round(random.gauss(centre, 9)) % count + 1 for _ in range(4)})

    sittings = [courses() for _ in range(students)]
    size = Counter(exam for each in sittings for exam in each)
    shared = Counter(pair for each in sittings for pair in combinations(each, 2))
    return {
        "periods": 30,
        "seats": size.total() // 26,
        "size": [size[exam + 1] for exam in range(count)],
        "shared": [[*pair, both] for pair, both in shared.items()],
    }


def depots(random, count=40, shops=200):
    sites, homes = ([(random.random(), random.random()) for _ in range(n)] for n in (count, shops))
    demand, capacity = draws(random, shops, 5, 35), draws(random, count, 150, 450)
    return {
        "rent": [round(random.uniform(90, 110) * room**0.5) for room in capacity],
        "capacity": capacity,
        "demand": demand,
        "haulage": [
            [round(25 * load * dist(home, site)) for site in sites] for home, load in zip(homes, demand, strict=True)
        ],
    }


def lots(random, products=20, weeks=20):
    demand = [
        [random.randint(0, 180) * (week > 3 or random.random() < 0.5) for week in range(weeks)] for _ in range(products)
    ]
    return {
        "demand": demand,
        "setup_cost": draws(random, products, 200, 1000),
        "setup_time": draws(random, products, 10, 50),
        "holding_cost": draws(random, products, 1, 5),
        "hours": 112 * products,
    }


def racks(random, types=14):
    models = [[0, 0, 0], [150, 8, 150], [200, 16, 210], [320, 12, 290], [450, 20, 410]]
    return {
        "racks": 45,
        "on_sale": models,
        "draw": draws(random, types, 8, 75),
        "wanted": draws(random, types, 8, 30),
        "apart": random.sample(list(combinations(range(1, types + 1), 2)), 2 * types),
    }


def latin(random, order=40):
    """A square is shuffled by swapping two rows along one cycle, and then loses 42% of its cells: the hardest share."""
    square = [[(i + j) % order + 1 for j in range(order)] for i in range(order)]
    for _ in range(20 * order):
        upper, lower = random.sample(square, 2)
        place = {value: column for column, value in enumerate(upper)}
        cycle = [random.randrange(order)]
        while place[lower[cycle[-1]]] != cycle[0]:
            cycle.append(place[lower[cycle[-1]]])
        for column in cycle:
            upper[column], lower[column] = lower[column], upper[column]
        square = list(map(list, zip(*square, strict=True)))
    return {"given": [[value * (random.random() > 0.42) for value in row] for row in square]}


def call_centre(random, patterns=600):
    def pattern():
        start, length, days = (
            random.randrange(32),
            random.choice([8, 12, 16]),
            random.sample(range(7), random.randint(3, 5)),
        )
        start, pause = min(start, 32 - length), random.randint(3, length - 3)
        return [32 * day + start + k + 1 for day in days for k in range(length) if k != pause]

    covers = [pattern() for _ in range(patterns)]
    return {
        "calls": [round((30 - abs(t % 32 - 14) * 1.5) * random.uniform(0.8, 1.2)) for t in range(7 * 32)],
        "covers": [{"set": sorted(slots)} for slots in covers],
        "wage": [round(40 + len(slots) * random.uniform(9, 11)) for slots in covers],
        "most_patterns": 50,
    }


def assembly(random, cars=200, classes=30):
    most, window = [1, 2, 1, 2, 1], [2, 3, 3, 5, 5]
    return {
        "ordered": list(Counter([*range(classes), *random.choices(range(classes), k=cars - classes)]).values()),
        "colour": draws(random, classes, 1, 6),
        "has": [
            [int(random.random() < 0.9 * m / w) for m, w in zip(most, window, strict=True)] for _ in range(classes)
        ],
        "most": most,
        "window": window,
    }


def landings(random, planes=120):
    target = sorted(draws(random, planes, 600, 600 + 52 * planes))
    return {
        "runways": 2,
        "earliest": [time - random.randint(60, 300) for time in target],
        "target": target,
        "latest": [time + 1500 for time in target],
        "weight": draws(random, planes, 1, 3),
        "distance": [[82, 69, 60], [131, 69, 60], [196, 157, 96]],
    }


def investments(random, projects=200, years=10):
    spend, staff = [draws(random, 3, 10, 100) for _ in range(projects)], draws(random, projects, 2, 20)
    return {
        "worth": [sum(each) + 8 * heads + random.randint(0, 150) for each, heads in zip(spend, staff, strict=True)],
        "spend": spend,
        "staff": staff,
        "before": [sorted(random.sample(range(1, projects + 1), 2)) for _ in range(projects // 3)],
        "budget": draws(random, years, 6 * projects, 9 * projects),
        "people": 3 * projects // 2,
    }


@click.command()
@click.argument("folder", type=Path)
@click.option("--seed", default=1, show_default=True)
def main(folder, seed):
    folder.mkdir(parents=True, exist_ok=True)
    for data in (roster, exams, depots, lots, racks, latin, call_centre, assembly, landings, investments):
        (folder / f"{data.__name__}.json").write_text(json.dumps(data(Random(seed))))


if __name__ == "__main__":
    main()
