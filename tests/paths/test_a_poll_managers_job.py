"""A two-language panel, from its sample size to the client's PDF and SPSS file, on a site without the demo."""

import re
import subprocess
import zipfile
from uuid import uuid4

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from playwright.sync_api import expect

from tests.looks import assert_sound
from tests.programs import program
from tests.surveys.panel import CHOICES, ENGLISH, SPANISH, answers_of, city, xlsform

PEOPLE = city()
CENSUS = b"question,answer,target\nsex,Woman,51\nsex,Man,49\nage,18-44,45\nage,45+,55\n"
PHONE = {"viewport": {"width": 360, "height": 740}}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).first.click()


def attach(page, label, name, content):
    page.get_by_label(label, exact=True).set_input_files({"name": name, "mimeType": "", "buffer": content})


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def plan_and_draw(page):
    follow(page, "Start a survey")
    page.get_by_label("Name").fill("City panel")
    press(page, "Create the survey")
    follow(page, "Upload a questionnaire")
    attach(page, "XLSForm", "form.xlsx", xlsform())
    press(page, "Upload")
    follow(page, "City panel")
    follow(page, "Open a wave")
    press(page, "Open the wave")
    follow(page, "Plan the sample size")
    for label, figure in (("Margin of error", "0.11"), ("Design effect", "1"), ("Response rate", "80")):
        page.get_by_label(label).first.fill(figure)
    press(page, "Work it out")
    press(page, "Use this plan")
    attach(page, "File", "frame.csv", PEOPLE[["Name", "District", "Language"]].to_csv(sep=";").encode())
    press(page, "Upload")
    # 1.96² x 0.25 / 0.11² is 79.4 completes, and 80 of them take 100 invitations.
    expect(page.get_by_label("Cases to draw")).to_have_value("100")
    page.get_by_label("Stratum", exact=True).select_option("District")
    page.get_by_label("Seed").fill("7")
    press(page, "Draw the sample")


def open_the_next_wave(page):
    follow(page, "City panel")
    follow(page, "Open a wave")
    page.get_by_label("Those who responded").check()
    press(page, "Open the wave")


def personal_links(page):
    follow(page, "Send links")
    return pd.read_csv(downloaded(page, page.get_by_role("button", name="Download as CSV")), index_col="id")


def interview(phone, answers, language=0, buttons=("Next", "Finish")):
    phone.get_by_label(CHOICES["trust"][answers.trust][language], exact=True).check()
    press(phone, buttons[0])
    for choices, code in (("rating", answers.buses), ("sex", answers.sex)):
        phone.get_by_label(CHOICES[choices][code][language], exact=True).check()
    phone.get_by_label(re.compile("change|cambiar")).fill("The roads")
    phone.get_by_label(re.compile("old|años")).fill(str(answers.age))
    phone.keyboard.press("Enter")
    press(phone, buttons[1])


def answer_in_each_language(browser, links, answers):
    """The browser is set to English both times. Gives the ids of the two who answered."""
    english, spanish = (answers.index[PEOPLE["Language"][answers.index] == each][0] for each in ("English", "Spanish"))
    with browser.new_context(**PHONE, locale="en") as context:
        phone = context.new_page()
        phone.goto(links["link"][english])
        press(phone, "Start")
        expect(phone.get_by_role("group", name="Do you trust the council?")).to_be_focused()
        interview(phone, answers.loc[english])
        phone.goto(links["link"][spanish])
        press(phone, "Empezar")
        interview(phone, answers.loc[spanish], 1, ("Siguiente", "Finalizar"))
    return [english, spanish]


def call_back_and_interview(browser, collector, code, answers):
    """On a phone without JavaScript."""
    with browser.new_context(**PHONE, java_script_enabled=False) as context:
        phone = context.new_page()
        phone.goto(collector.link)
        phone.get_by_text(PEOPLE["Name"][code], exact=True).click()
        phone.get_by_label("Call back", exact=True).check()
        phone.get_by_label("Call back at").fill("2020-01-01T18:30")
        press(phone, "Record it")
        expect(phone.locator(".case-item").first).to_contain_text("Due 1 Jan 18:30")
        phone.locator(".case-item").first.click()
        press(phone, "Interview by phone")
        phone.get_by_label("No" if answers["trust"][code] == 1 else "Yes", exact=True).check()
        press(phone, "Next")
        press(phone, "Back")
        interview(phone, answers.loc[code])
        expect(phone.locator(".case-item").first).not_to_contain_text("Due")


def wave_on(page):
    return re.search(r"waves/(\d+)", page.url)[1]


def send(api, page, answers):
    wave = wave_on(page)
    for each in answers.rename_axis("case_id").reset_index().astype(str).to_dict("records"):
        api.post(f"waves/{wave}/responses/", json={"key": str(uuid4()), "answers": each}).raise_for_status()


def weigh(page):
    follow(page, "Weighting")
    attach(page, "Or upload targets", "census.csv", CENSUS)
    press(page, "Save the targets")
    margins = page.get_by_role("rowgroup").filter(has_text="Are you a woman or a man? (sex)")
    expect(margins.get_by_role("row").nth(1)).to_contain_text(re.compile(r"Woman.*51\.0%"))
    assert_sound(page)


def reword_the_buses(page):
    follow(page, "City panel")
    page.goto(f"{page.url}questionnaire/?item=buses")
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        page.locator("#label").fill("How good are the buses and trams?")


def import_the_paper_returns(page, answers):
    rows = answers.rename_axis("case_code").assign(trust=answers["trust"].map({1: "Yes", 2: "No"})).to_csv()
    follow(page, "Import")
    attach(page, "File", "returns.csv", rows.replace("Yes", "Yse", 1).encode())
    press(page, "Check and import")
    expect(page.get_by_role("row", name="Yse")).to_contain_text("is not a choice")
    attach(page, "File", "returns.csv", rows.encode())
    press(page, "Check and import")
    expect(page.get_by_text(f"Imported {len(answers)} responses")).to_be_visible()


def raked(answers):
    """A district's people are shared equally among its cases, and the weights then fitted to the census."""
    weight = answers["base"].to_numpy()
    margins = [(answers["sex"] == 1, 0.51), (answers["age"] < 45, 0.45)]
    for inside, target in margins * 100:
        share = np.average(inside, weights=weight)
        weight = weight * np.where(inside, target / share, (1 - target) / (1 - share))
    return answers.assign(weight=weight)


def with_base_weights(answers, cases):
    district = PEOPLE["District"]
    return answers.assign(base=district[answers.index].map(district.value_counts() / district[cases].value_counts()))


def check_the_report(path, waves):
    text = " ".join(subprocess.check_output([program("pdftotext"), "-layout", path, "-"], text=True).split())
    trust, good = (
        [100 * np.average(wave[name] == code, weights=wave["weight"]) for wave in waves]
        for name, code in (("trust", 1), ("buses", 3))
    )
    assert f"“Yes” rose {trust[2] - trust[1]:.1f} points" in text
    assert re.search(rf"{trust[2]:.1f}% \+{trust[2] - trust[1]:.1f} Yes {trust[0]:.1f}% {trust[1]:.1f}%", text), text
    assert f"Good {good[0]:.1f}%† {good[1]:.1f}%†" in text
    assert "Wave 2 and Wave 3, so no change is tested across that. Wave 2: “How good are the buses?”" in text
    assert f"carried on only {len(waves[0])} of the 100 in Wave 1, then {len(waves[1])} of the {len(waves[0])}" in text
    assert "fixed by design" in text


def check_the_spss_file(path, waves, folder):
    rows, about = pyreadstat.read_sav(zipfile.ZipFile(path).extract("responses.sav", folder))
    for number, expected in enumerate(waves, 1):
        found = rows[rows["wave"] == f"Wave {number}"].set_index("case_code").loc[expected.index]
        assert (
            found[["trust", "buses", "age"]].to_numpy().tolist()
            == expected[["trust", "buses", "age"]].to_numpy().tolist()
        )
        assert list(found["base_weight"]) == pytest.approx(list(expected["base"]))
        assert list(found["weight"]) == pytest.approx(list(expected["weight"]))
    assert len(rows) == sum(map(len, waves))
    assert set(rows["language"]) == {"", ENGLISH, SPANISH}
    assert about.variable_value_labels["trust"] == {1: "Yes", 2: "No"}
    assert about.column_names_to_labels["buses"] == (
        "Reworded. Wave 3: How good are the buses and trams? / Wave 1 to Wave 2: How good are the buses?"
    )


def read_the_trend(page, api):
    wave = wave_on(page)
    follow(page, "Trend of How good")
    expect(page.locator(".finding")).to_contain_text("The wording changed after Wave 2")
    follow(page, "Nets")
    page.get_by_label("New net").fill("Not poor")
    for label in ("Middling", "Good"):
        page.get_by_label(label, exact=True).check()
    press(page, "Save")
    follow(page, "Annotate")
    page.get_by_label("What happened").fill("Fares rose")
    page.get_by_label("Date").fill(api.get(f"waves/{wave}/").json()["starts_on"])
    press(page, "Save")
    expect(page.locator(".chart-view")).to_contain_text("Fares rose")
    expect(page.get_by_role("columnheader", name="Not poor").first).to_be_visible()
    page.get_by_label("Compare").select_option("Wave 1")
    page.get_by_label("With", exact=True).select_option("Wave 2")
    expect(page.locator(".finding")).to_contain_text("From Wave 1 to Wave 2")
    assert_sound(page)


def code_exclude_and_erase(page):
    follow(page, "Wave 1")
    follow(page, "Fieldwork")
    expect(page.get_by_text("of 80 completes")).to_be_visible()
    follow(page, "Coding")
    page.get_by_label("The roads").fill("Transport")
    press(page, "Save the categories")
    follow(page, "See the categories in the results")
    expect(page.get_by_role("main")).to_contain_text("Transport")
    follow(page, "Wave 1")
    follow(page, "Responses")
    follow(page, re.compile(r"Response \d"))
    follow(page, "Review")
    page.get_by_label("Reason").fill("A practice interview")
    press(page, "Exclude")
    follow(page, "Excluded")
    follow(page, "A practice interview")
    follow(page, "Erase the respondent")
    press(page, "Erase for good")
    expect(page.get_by_text("This person is erased.")).to_be_visible()


def test_a_two_language_panel_goes_from_a_plan_to_the_clients_report_and_spss_file(site, page, browser, tmp_path):
    manager = site.member()
    collector, api = site.member("collector", manager.team), manager.api()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(manager.link)
    plan_and_draw(page)

    links = personal_links(page)
    first = answers_of(PEOPLE.loc[links.index], 1)
    done = answer_in_each_language(browser, links, first)
    follow(page, "Cases")
    page.get_by_label(collector.name).check()
    press(page, "Assign")
    done.append(links.index[links["language"] == "English"][2])
    call_back_and_interview(browser, collector, done[-1], first)
    first = first.drop(first.drop(done).index[::5])
    send(api, page, first.drop(done))
    weigh(page)

    open_the_next_wave(page)
    second = answers_of(PEOPLE.loc[first.index], 2).iloc[6:]
    send(api, page, second)

    reword_the_buses(page)
    open_the_next_wave(page)
    third, toplines = answers_of(PEOPLE.loc[second.index], 3).iloc[:-4], page.url
    import_the_paper_returns(page, third)
    page.goto(toplines)
    follow(page, "Release")
    press(page, "Release the wave")
    expect(page.get_by_text("Its figures are frozen")).to_be_visible()

    asked = zip((first, second, third), (links.index, first.index, second.index), strict=True)
    waves = [raked(with_base_weights(answers, cases)) for answers, cases in asked]
    press(page, "Report (PDF)")
    check_the_report(downloaded(page, page.get_by_role("link", name="Download")), waves)
    page.goto(toplines)
    follow(page, "Export the data")
    page.get_by_label("SPSS").check()
    expect(page.get_by_label("Waves").locator(":checked")).to_have_text("Wave 3")
    page.get_by_label("Waves").select_option(label="All waves, in one table")
    press(page, "Export")
    check_the_spss_file(downloaded(page, page.get_by_role("link", name="Download")), waves, tmp_path)

    page.goto(toplines)
    read_the_trend(page, api)
    code_exclude_and_erase(page)
