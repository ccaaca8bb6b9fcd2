"""A simulated city, a two-language questionnaire for it, and what its people answer in each wave."""

import io

import numpy as np
import pandas as pd

ENGLISH, SPANISH = "English (en)", "Español (es)"
ITEMS = [
    ("select_one trust", "trust", "Do you trust the council?", "¿Confía en el ayuntamiento?"),
    ("begin_group", "city", "Your city", "Su ciudad", "field-list"),
    ("select_one rating", "buses", "How good are the buses?", "¿Qué tal son los autobuses?"),
    ("text", "wish", "What should change?", "¿Qué debería cambiar?"),
    ("select_one sex", "sex", "Are you a woman or a man?", "¿Es usted mujer u hombre?"),
    ("integer", "age", "How old are you?", "¿Cuántos años tiene?"),
    ("end_group",),
    ("hidden", "case_id"),
]
CHOICES = {
    "trust": {1: ("Yes", "Sí"), 2: ("No", "No")},
    "rating": {1: ("Poor", "Malos"), 2: ("Middling", "Regulares"), 3: ("Good", "Buenos")},
    "sex": {1: ("Woman", "Mujer"), 2: ("Man", "Hombre")},
}


def xlsform(items=ITEMS):
    labels = [f"label::{ENGLISH}", f"label::{SPANISH}"]
    rows = [dict(zip(("type", "name", *labels, "appearance"), item, strict=False)) for item in items]
    choices = [(name, code, *texts) for name, each in CHOICES.items() for code, texts in each.items()]
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter") as book:
        pd.DataFrame(rows).to_excel(book, sheet_name="survey", index=False)
        pd.DataFrame(choices, columns=["list_name", "name", *labels]).to_excel(book, sheet_name="choices", index=False)
    return file.getvalue()


def city(size=600, seed=3):
    rng = np.random.default_rng(seed)
    people = pd.DataFrame(index=pd.Index([f"R{at:04}" for at in range(size)], name="ID"))
    return people.assign(
        Name=[f"Resident {at}" for at in range(size)],
        District=rng.choice(["Harbour", "Old Town", "Hills"], size, p=[0.5, 0.3, 0.2]),
        Language=rng.choice(["English", "Spanish"], size, p=[0.6, 0.4]),
        sex=rng.choice([1, 2], size, p=[0.6, 0.4]),
        age=rng.integers(18, 85, size),
        lean=rng.normal(size=size),
    )


def answers_of(people, wave):
    """Trust rises in each wave, and people mostly keep their lean."""
    rng = np.random.default_rng(wave)
    mood = people["lean"] + rng.normal(0, 0.4, len(people))
    return people[["sex", "age"]].assign(
        trust=np.where(mood + 0.8 * wave > 1.5, 1, 2), buses=np.digitize(mood, [-0.5, 0.5]) + 1
    )
