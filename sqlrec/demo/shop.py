"""The demo's shop: made-up customers, products and orders, generated from a seed."""

import random
from datetime import datetime, timedelta

FIRST_CUSTOMER = "customer-001"
_CUSTOMERS = 500
_DAYS = 360
_COLOURS = ("Red", "Blue", "Green", "Cream")
# Each category's things in the order that people come to them, with their prices. The last is used up.
_CATEGORIES = {
    "tea": {"Teapot": 24, "Teacup": 7, "Tea Cosy": 11, "Tea Caddy": 9, "Loose Tea": 5},
    "baking": {"Mixing Bowl": 14, "Cake Tin": 12, "Cake Stand": 22, "Apron": 16, "Cake Cases": 3},
    "garden": {"Plant Pot": 8, "Trowel": 10, "Watering Can": 19, "Kneeler": 13, "Twine": 2},
    "desk": {"Notebook": 9, "Fountain Pen": 28, "Pencil Case": 8, "Desk Lamp": 39, "Ink": 6},
    "picnic": {"Picnic Basket": 45, "Blanket": 29, "Flask": 18, "Lunch Box": 10, "Napkins": 3},
    "bath": {"Bath Towel": 17, "Bath Mat": 15, "Soap Dish": 6, "Bathrobe": 42, "Soap": 4},
}
_IDS = {
    (category, place, colour): f"sample-{number:03}"
    for number, (category, place, colour) in enumerate(
        ((category, place, colour) for category in _CATEGORIES for place in range(5) for colour in _COLOURS),
        1,
    )
}


def products() -> list[tuple[str, str, str, float, bool]]:
    things = {category: list(priced.items()) for category, priced in _CATEGORIES.items()}
    return [
        (
            item,
            f"{colour} {things[category][place][0]}",
            category,
            things[category][place][1] - 0.05,
            number % 13 > 0,
        )
        for number, ((category, place, colour), item) in enumerate(_IDS.items(), 1)
    ]


def orders() -> list[tuple[str, str, datetime, str, float, str]]:
    """Customers work through two categories in a favourite colour, and come back for what is used up."""
    draw, lines = random.Random(1), []
    for number in range(1, _CUSTOMERS + 1):
        customer, favourite = f"customer-{number:03}", draw.choice(_COLOURS)
        reached = dict.fromkeys(draw.sample(list(_CATEGORIES), 2), 0)
        for day in sorted(draw.sample(range(_DAYS), draw.randint(2, 9))):
            moment = datetime(2025, 1, 1, 9) + timedelta(days=day, minutes=draw.randrange(600))
            basket, category = {}, draw.choice(list(reached))
            for _ in range(draw.randint(1, 3)):
                colour = favourite if draw.random() < 0.75 else draw.choice(_COLOURS)
                basket[_IDS[category, min(reached[category], 4), colour]] = float(
                    draw.choice((1, 1, 1, 2, 4))
                )
                reached[category] += draw.choice((1, 1, 2))
            if draw.random() < 0.4:
                in_season = list(_CATEGORIES)[day * len(_CATEGORIES) // _DAYS]
                basket[_IDS[in_season, draw.randrange(5), draw.choice(_COLOURS)]] = 1.0
            lines += [
                (customer, item, moment, "purchase", n, f"order-{number:03}-{day:03}")
                for item, n in basket.items()
            ]
    return lines
