"""A peaceful empire's daily orders: about 15, once it has settled its planets."""

from typing import Any

PLANETS = 5
GROWTH_FOOD = 3
RECRUITS = 2
YIELDS = {"fertile": "food", "jungle": "food", "ash": "minerals", "ice": "energy"}


def _work(colony: dict[str, Any]) -> list[str]:
    resource = "food" if colony["improvements"] else YIELDS.get(colony["type"])
    amount = colony["population"] - len(colony["improvements"])
    if amount == 0:
        return []
    return [
        f"collect {amount} {resource} from {colony['name']}" if resource else f"build biosphere on {colony['name']}"
    ]


def plan(position: dict[str, Any]) -> list[str]:
    """It spends only what the homeworld yields that day, so the same orders are legal on later days too."""
    home, *colonies = sorted(position["planets"], key=lambda planet: "capital" not in planet["improvements"])
    forces = [*position["armies"], *position["fleets"]]
    income = home["population"] - len(home["improvements"])
    growing = [home, *colonies][: income // GROWTH_FOOD]
    minerals = RECRUITS * len(forces)
    is_rich = income > GROWTH_FOOD * PLANETS + minerals
    harvest = f"{income - minerals - 1} food, {minerals} minerals, 1 energy" if is_rich else f"{income} food"

    orders = [f"collect {harvest} from {home['name']}"]
    orders += [order for colony in colonies for order in _work(colony)]
    if position["uncolonized"] and len(position["planets"]) < PLANETS:
        orders.append(f"colonize {position['uncolonized'][0]['name']}")
    orders += [f"grow {planet['name']}" for planet in growing]
    if is_rich and colonies:
        orders.append(f"migrate 1 from {home['name']} to {colonies[0]['name']}")
    orders.append("explore")
    if is_rich:
        orders += [f"reinforce {force['name']} with {RECRUITS}" for force in forces]
    return [*orders, "end"]


def is_settled(orders: list[str]) -> bool:
    """Whether every planet is at work and nothing in the orders can be done only once."""
    verbs = [order.split()[0] for order in orders]
    return verbs.count("collect") == PLANETS and "reinforce" in verbs
