"""Writes tickets.csv and new-tickets.csv: a made-up raw table, for the manual's examples."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
WORDS = {
    "billing": "invoice refund charged payment receipt",
    "delivery": "parcel late courier address tracking",
    "repair": "broken screen battery noise leaking",
    "account": "password login locked email profile",
}
COMMON = "please help my order today again the is was still problem with"
ROWS, NEW = 400, 5

rng = np.random.default_rng(1)
teams = rng.choice(list(WORDS), ROWS + NEW, p=[0.35, 0.3, 0.2, 0.15])
number = np.array([list(WORDS).index(team) for team in teams])
days = np.sort(rng.integers(0, 700, len(teams)))
table = pd.DataFrame(
    {
        "ticket": [f"T{1000 + row}" for row in range(len(teams))],
        "opened": pd.Timestamp("2023-01-01") + pd.to_timedelta(days, "D"),
        "shop": [f"shop-{(8 * n + rng.integers(14)) % 32}" for n in number],
        "amount": [f"${rng.lognormal(5 + 0.3 * n, 1):,.2f}" for n in number],
        "message": [" ".join(rng.choice(f"{WORDS[t]} {COMMON}".split(), 6)) for t in teams],
        "team": teams,
    }
)
table[:ROWS].to_csv(HERE / "tickets.csv", index=False)
table[ROWS:].drop(columns="team").to_csv(HERE / "new-tickets.csv", index=False)
