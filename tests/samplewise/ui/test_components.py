import re
from pathlib import Path

import pytest
from django import forms
from django.template import engines
from django_cotton.compiler_regex import CottonCompiler

from samplestats import InputError
from samplewise.ui.forms import errors_on
from samplewise.ui.templatetags.kit import icon

MARKUP = '"><script>alert(1)</script> & {{ 7|add:7 }}'


def draw(source, **context):
    return engines["django"].from_string(CottonCompiler().process(source)).render(context)


@pytest.mark.parametrize(
    "source",
    [
        '<c-header title="{{ text }}" />',
        '<c-header :title="text" />',
        '<c-card title="Lot {{ text }}" />',
        '<c-card data-name="{{ text }}" />',
        '<c-card :data-name="text" />',
        '<c-copy :value="text" label="Link" />',
        '<c-action confirm="Remove {{ text }}?">Remove</c-action>',
        '<c-stat label="n" hint="{{ text }}">{{ text }}</c-stat>',
    ],
)
def test_users_text_is_escaped_exactly_once(source):
    page = draw(source, text=MARKUP)

    assert "<script>" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; {{ 7|add:7 }}" in page


def test_a_chart_cannot_close_its_script_element():
    page = draw('<c-chart :spec="spec" />', spec={"title": "</script><b>"})

    assert page.count("</script>") == 1


def test_a_component_does_not_take_its_defaults_from_the_page_around_it():
    page = draw('<c-card title="Outer"><c-card>Inner</c-card></c-card>', actions="Stray")

    assert page.count("Outer") == 1
    assert "Stray" not in page


def test_a_refusal_lands_beside_its_field_under_the_fields_label():
    class Form(forms.Form):
        p2 = forms.FloatField(label="Bad lot")

    form = Form({"p2": "1"})
    assert form.is_valid()
    with errors_on(form):
        raise InputError("p2", "must be worse than a good lot.")

    assert form.errors == {"p2": ["Bad lot must be worse than a good lot."]}
    assert 'value="1"' in str(form)


def test_every_icon_that_a_template_names_can_be_drawn():
    """An unknown one breaks its page, but only in the state that shows it."""
    templates = Path(engines["django"].dirs[0]).rglob("*.html")
    names = {name for each in templates for name in re.findall(r"""\bicon[ =]["']([\w-]+)["']""", each.read_text())}
    assert len(names) > 50
    assert all(icon(name).startswith("<svg") for name in names)
