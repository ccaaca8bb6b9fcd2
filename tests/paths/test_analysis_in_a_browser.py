"""An analyst goes from a file to results, against a running site."""

import re
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.looks import assert_sound
from tests.programs import program

# As a German spreadsheet saves it. Only its owner knows whether 1.250 is more than a thousand.
LIVES = (9000 * np.random.default_rng(3).weibull(3, 60) + 1000).round().astype(int)
FILE = "Bearing lives, spring\n\nHours;Line;Faults\n" + "".join(
    f"{hours / 1000:.3f};{'AB'[at % 2]};{at % 3}\n" for at, hours in enumerate(LIVES)
)


@pytest.fixture
def member(site):
    return site.member("editor")


@pytest.fixture
def analyst(member, page):
    page.goto(member.link)
    return page


def upload(page):
    page.get_by_role("link", name="Data sets").click()
    page.get_by_label("File").set_input_files({"name": "lives.csv", "mimeType": "text/csv", "buffer": FILE.encode()})
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("radio").and_(page.locator("[value=comma]")).check()
    page.get_by_role("button", name="Read the file").click()
    expect(page.get_by_text("60 rows and 3 columns")).to_be_visible()
    page.wait_for_load_state()
    return page.url


def ask(page, dataset, question):
    page.goto(dataset)
    page.get_by_role("link", name="Analyse it").click()
    page.get_by_role("link", name=question).click()


def run(page):
    page.get_by_role("button", name="Run the analysis").click()
    return page.locator(".finding")


def paste(field, text):
    field.evaluate(
        """(field, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )


def pin_and_print(page):
    """Pins the result that is open. Gives the dashboard's address, and the text of the result's PDF."""
    result = page.url
    page.get_by_role("link", name="Pin", exact=True).click()
    page.get_by_label("Name of the new dashboard").fill("Bearings")
    page.get_by_label("Chart", exact=True).select_option("qq")
    page.get_by_role("button", name="Pin it").click()
    expect(page.locator(".tile .chart-title")).to_contain_text("Q-Q plot")
    dashboard = page.url

    page.goto(result)
    page.get_by_role("button", name="Download", exact=True).click()
    page.get_by_role("button", name="Report (PDF)").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    return dashboard, subprocess.check_output([program("pdftotext"), download.value.path(), "-"], text=True)


def assert_no_single_record(page, dashboard, dataset):
    page.goto(dashboard)
    expect(page.locator(".tile-finding")).to_contain_text("Weibull")
    assert_sound(page)
    tile = page.locator(".tile").inner_html()
    page.get_by_role("link", name="Open Fit a distribution").click()
    page.locator(".finding").wait_for()
    assert not re.search(rf"(?<![\d.]){np.sort(LIVES)[3]}(\.0)?(?![\d.])", tile + page.content())
    refused = [page.request.get(url).status for url in (dataset, f"{page.url}data/", f"{page.url}?table=qq")]
    assert refused == [403, 403, 404]


def test_from_a_messy_file_to_four_analyses_a_dashboard_and_a_report(analyst, member, site):
    page = analyst
    dataset = upload(page)
    assert_sound(page)

    ask(page, dataset, "What do these numbers look like?")
    expect(page.get_by_label("Column", exact=True).locator("option")).to_have_text(["Choose…", "Hours", "Faults"])
    page.get_by_label("Column", exact=True).select_option("Hours")
    expect(run(page)).to_contain_text(f"a mean of {LIVES.mean():,.0f}")
    assert_sound(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download Histogram as CSV").click()
    assert download.value.path().read_text("utf-8-sig").startswith('"bin","lower","upper","count"')

    ask(page, dataset, "Which distribution fits?")
    page.get_by_label("Column", exact=True).select_option("Hours")
    for family in ("Weibull", "Exponential"):
        page.get_by_role("checkbox", name=family).check()
    expect(run(page)).to_contain_text("Weibull")
    dashboard, printed = pin_and_print(page)
    assert all(words in printed for words in ("The Weibull distribution", "Fitted quantile", "ranked by AIC"))

    ask(page, dataset, "How sure is this estimate?")
    expect(page.locator("#id_by")).to_be_hidden()
    page.locator("#id_statistic").select_option("difference")
    page.locator("#id_column").select_option("Hours")
    page.locator("#id_by").select_option("Line")
    groups = page.locator("[data-field=groups]")
    groups.get_by_role("combobox").select_option("B")
    groups.get_by_role("button", name="Add another").click()
    groups.get_by_role("combobox").last.select_option("A")
    expect(run(page)).to_contain_text(f"(A minus B) is {LIVES[::2].mean() - LIVES[1::2].mean():.4g}")
    page.get_by_role("link", name="Change and run again").click()
    expect(groups.get_by_role("combobox").first).to_have_value("B")

    ask(page, dataset, "What should I believe")
    page.locator("#id_distribution").select_option("poisson")
    page.locator("#id_column").select_option("Faults")
    page.get_by_label("Prior: family").select_option("beta")
    page.get_by_label("Alpha", exact=True).fill("2")
    page.get_by_label("Beta", exact=True).fill("4")
    expect(page.locator(".distribution-preview")).to_contain_text("Beta with alpha 2 and beta 4")
    assert_sound(page)
    run(page)
    expect(page.locator("[data-field=prior] .field-error")).to_contain_text("gamma")
    page.get_by_label("Prior: family").select_option("gamma")
    page.get_by_label("Shape", exact=True).fill("20")
    page.get_by_label("Rate", exact=True).fill("4")
    expect(run(page)).to_contain_text(
        "1.245"
    )  # The median of gamma(20 + 60 faults, 4 + 60 rows), near (80 - 1/3) / 64.

    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("link", name="Describe a column: Hours")).to_be_visible()

    page.context.clear_cookies()
    page.goto(site.member("viewer", member.team).link)
    assert_no_single_record(page, dashboard, dataset)


def test_grids_lay_out_a_columns_levels_and_take_a_paste(analyst, site):
    page = analyst
    ask(page, upload(page), "What does this sample say")
    page.locator("details.advanced summary").click()
    targets = page.locator("[data-field=targets]")
    targets.get_by_role("combobox").select_option("Line")
    levels = targets.locator(".items-table .items-row")
    expect(levels).to_have_count(2)
    paste(levels.first.get_by_role("textbox"), "Line\tItems\r\nb\t300\r\nA\t700\r\n")

    assert [field.input_value() for field in levels.locator("select, input").all()] == ["A", "700", "B", "300"]
    assert_sound(page)

    page.goto(f"{site.url}/analyses/new/evaluate_plan/")
    cells = page.locator("[data-field=limits] input")
    paste(cells.first, "5\t\t\n10\t\t2\n30\t\t3")
    paste(cells.nth(1), "Accept\n\n0\n2\n")
    assert [cell.input_value() for cell in cells.all()] == ["5", "", "", "10", "0", "2", "30", "2", "3"]
    run(page).wait_for()
    expect(page.locator(".workbench-facts")).to_contain_text("30")


def test_a_range_becomes_a_prior_and_its_posterior_the_next_prior(analyst, site):
    page = analyst
    page.goto(f"{site.url}/analyses/new/bayes_update/")
    page.locator("#id_distribution").select_option("binomial")
    page.get_by_label("Prior: family").select_option("beta")
    page.get_by_text("Work these out from a range").click()
    page.get_by_label("Low end").fill("0.025")
    page.get_by_label("High end").fill("0.975")
    expect(page.get_by_label("Alpha", exact=True)).to_have_value("1")  # Only the flat beta has this central 95%.
    expect(page.locator(".distribution-preview")).to_contain_text("Beta with alpha 1 and beta 1")
    assert_sound(page)
    page.get_by_label("Alpha", exact=True).fill("2")
    expect(page.get_by_label("Low end")).to_have_value("")
    page.locator("#id_successes").fill("3")
    page.locator("#id_trials").fill("10")
    run(page).wait_for()

    page.get_by_role("link", name="Use as the next prior").click()
    expect(page.get_by_label("Alpha", exact=True)).to_have_value("5")
    expect(page.get_by_label("Beta", exact=True)).to_have_value("8")
    expect(page.locator("#id_trials")).to_have_value("")


def test_each_model_is_offered_its_own_familys_parameters(analyst, site):
    page = analyst
    page.goto(f"{site.url}/analyses/new/bayes_compare/")
    page.get_by_role("button", name="Run the example").click()
    page.locator("sw-chart .chart-view svg").first.wait_for()  # The page reloads when the job ends.
    page.get_by_role("link", name="Change and run again").click()
    models = page.locator("[data-field=models] > fieldset > .items > .items-rows > .items-row")
    models.first.get_by_role("combobox").first.select_option("exponential")
    models.last.get_by_role("combobox").first.select_option("weibull")
    offered = models.last.get_by_role("group", name="Fixed parameters").get_by_role("combobox")

    assert [field.input_value() for field in offered.all()] == ["shape", "scale"]
