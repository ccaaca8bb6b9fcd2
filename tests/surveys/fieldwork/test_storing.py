import pandas as pd
import pytest

from surveys.fieldwork.samples.drawing import draw, store
from surveys.fieldwork.samples.models import Sample
from surveys.fieldwork.samples.plan import Plan
from surveys.waves.designs import design_of, units_of


def test_a_top_up_draws_new_people_and_shares_the_population_with_the_first_sample(wave, editor):
    frame = pd.DataFrame({"id": range(200), "region": ["n", "s"] * 100})
    for n in (30, 10):
        sample = Sample.objects.create(wave_id=wave, by=editor, plan=Plan(id="id", n=n, strata="region").model_dump())
        store(sample, draw(sample, frame))

    units = units_of(design_of(sample.wave))

    assert sample.wave.cases.values("code").distinct().count() == 40
    assert units["weight"].tolist() == pytest.approx([200 / 40] * 40)
    assert units["stratum"].nunique() == 4
