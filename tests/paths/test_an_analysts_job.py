"""An analyst brings a German spreadsheet of lifetimes and an expert's range, and leaves with one PDF."""

import re
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from tests.looks import assert_chart_has_a_table, assert_sound
from tests.programs import program

LIVES = (1400 * np.random.default_rng(12).weibull(2.4, 36)).round(1)
HOURS, RUNNING = np.minimum(LIVES, 1500), LIVES > 1500
# Only the file's owner knows whether the speed 1.450 is more than a thousand.
FILE = "Dauerlauf Lüfterlager\nStand: 14.03.2026\n\nLager;Laufzeit (h);Zustand;Linie;Drehzahl\n" + "".join(
    f"L-{at};{f'{hours:_.1f}'.replace('.', ',').replace('_', '.')};"
    f"{'läuft noch' if running else 'ausgefallen'};{'AB'[at % 2]};1.{450 + at}\n"
    for at, (hours, running) in enumerate(zip(HOURS, RUNNING, strict=True))
)


def most_likely_median():
    shape, _, scale = stats.weibull_min.fit(stats.CensoredData.right_censored(HOURS, RUNNING), floc=0)
    return scale * np.log(2) ** (1 / shape)


def posterior_of_the_median():
    """Its 50%, 2.5% and 97.5% points, by summing over a grid, with a wide lognormal prior for the shape."""
    medians, shapes = np.geomspace(700, 2200, 600), np.geomspace(0.7, 7, 120)[:, None]
    lives = stats.weibull_min(shapes[..., None], scale=(medians / np.log(2) ** (1 / shapes))[..., None])
    logs = lives.logpdf(HOURS[~RUNNING]).sum(-1) + lives.logsf(HOURS[RUNNING]).sum(-1)
    logs += stats.norm.logpdf(np.log(medians), np.log(800 * 1500) / 2, np.log(1500 / 800) / 2 / stats.norm.ppf(0.95))
    mass = np.exp(logs + stats.norm.logpdf(np.log(shapes), np.log(2.4), 2)).sum(0)
    return np.interp([0.5, 0.025, 0.975], (mass.cumsum() - mass / 2) / mass.sum(), medians)


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def run(page, words):
    """Gives the finding, once the page has reloaded at the job's end."""
    click(page, "Run the analysis", "button")
    expect(page.locator(".finding")).to_contain_text(words)
    page.wait_for_load_state()
    return page.locator(".finding").inner_text()


def figures(text):
    return [float(each.replace(",", "")) for each in re.findall(r"\d[\d,]{2,}(?:\.\d+)?", text)]


def paste(field, text):
    field.evaluate(
        """(field, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )


def upload(page):
    click(page, "Data sets")
    sheet = {"name": "Lüfterlager.csv", "mimeType": "text/csv", "buffer": FILE.encode("cp1252")}
    page.get_by_label("File").set_input_files(sheet)
    click(page, "Upload", "button")
    expect(page.get_by_text("36 rows and 5 columns")).to_be_visible()
    page.wait_for_load_state()
    assert_sound(page)
    return page.url


def fit(page):
    click(page, "Analyse it")
    click(page, "For lifetimes")
    column = page.get_by_label("Column", exact=True)
    expect(column.locator("option")).to_have_text(["None", "Laufzeit (h)", "Drehzahl"])
    marked_by = page.locator("[data-field=censored_values]")
    expect(marked_by.get_by_role("combobox").first).to_have_value("läuft noch")
    column.select_option("Drehzahl")
    expect(marked_by).to_be_hidden()
    column.select_option("Laufzeit (h)")
    expect(page.get_by_label("Not yet failed")).to_have_value("Zustand")
    return run(page, "Weibull")


def pin(page):
    page.get_by_role("link", name="Pin", exact=True).click()
    page.get_by_label("Name of the new dashboard").fill("Bearings")
    page.get_by_label("Chart", exact=True).select_option("qq")
    click(page, "Pin it", "button")
    expect(page.locator(".tile .chart-title")).to_contain_text("Q-Q plot")
    return page.url


def one_pdf(page):
    page.get_by_role("button", name="Download", exact=True).click()
    click(page, "One report with other analyses")
    assert_sound(page)
    click(page, "Make the PDF", "button")
    with page.expect_download() as download:
        click(page, "Download")
    return " ".join(subprocess.check_output([program("pdftotext"), download.value.path(), "-"], text=True).split())


def assert_no_single_record(page, dashboard, dataset):
    page.goto(dashboard)
    expect(page.locator(".tile-finding")).to_contain_text("Weibull")
    tile = page.locator(".tile").inner_html()
    click(page, "Open Fit a distribution")
    page.locator(".finding").wait_for()
    assert not re.search(rf"(?<![\d.]){np.sort(HOURS)[3]}(?![\d.])", tile + page.content())
    refused = [page.request.get(url).status for url in (dataset, f"{page.url}data/", f"{page.url}?table=qq")]
    assert refused == [403, 403, 404]


def test_from_a_spreadsheet_of_lifetimes_to_a_fit_an_interval_and_a_posterior_in_one_pdf(site, page):
    member = site.member("editor")
    page.goto(member.link)
    dataset = upload(page)
    interval, fitted = fit(page), page.url
    assert "95% interval" in interval
    with page.expect_download() as download:
        click(page, "Download Quantiles as CSV")
    [median] = [line for line in download.value.path().read_text().splitlines() if re.match(r'"weibull",0.5,', line)]
    assert float(median.split(",")[2]) == pytest.approx(most_likely_median(), rel=1e-4)

    click(page, "Add an expert's range")
    page.get_by_label("low end").fill("800")
    page.get_by_label("high end").fill("1500")
    assert_sound(page)
    posterior = run(page, "median")
    assert figures(posterior)[:3] == pytest.approx(posterior_of_the_median(), rel=0.015)
    assert_sound(page)
    assert_chart_has_a_table(page)

    printed = one_pdf(page)
    assert all(words in printed for words in (interval, posterior, "läuft noch", "Distributions compared", "90% point"))
    assert not any(words in printed for words in ("Fitted quantile", "single records"))

    page.goto(fitted)
    dashboard = pin(page)
    page.context.clear_cookies()
    page.goto(site.member("viewer", member.team).link)
    assert_no_single_record(page, dashboard, dataset)


def test_forms_follow_their_choices_take_pastes_and_turn_a_range_into_a_prior(site, page):
    page.goto(site.member("editor").link)
    page.goto(f"{site.url}/datasets/pasted/")
    page.get_by_label("Cells").fill("Hours;Line\n1.250;A\n2.500;B\n1.750;A\n3.000;B")
    click(page, "Make the data set", "button")
    page.get_by_role("radio").and_(page.locator("[value=comma]")).check()
    click(page, "Read the file", "button")
    expect(page.get_by_text("1250 to 3000")).to_be_visible()
    on_it = f"?dataset={page.url.split('/')[-2]}"

    page.goto(f"{site.url}/analyses/new/bootstrap/{on_it}")
    expect(page.locator("#id_by")).to_be_hidden()
    page.locator("#id_statistic").select_option("difference")
    page.locator("#id_by").select_option("Line")
    groups = page.locator("[data-field=groups]")
    click(groups, "Add another", "button")
    expect(groups.get_by_role("combobox").last.locator("option")).to_have_text(["Choose…", "A", "B"])

    page.goto(f"{site.url}/analyses/new/survey_estimate/{on_it}")
    page.locator("details.advanced summary").click()
    targets = page.locator("[data-field=targets]")
    targets.get_by_role("combobox").select_option("Line")
    levels = targets.locator(".items-table .items-row")
    expect(levels).to_have_count(2)
    paste(levels.first.get_by_role("textbox"), "Line\tItems\r\nb\t300\r\nA\t700\r\n")
    assert [field.input_value() for field in levels.locator("select, input").all()] == ["A", "700", "B", "300"]

    page.goto(f"{site.url}/analyses/new/evaluate_plan/")
    cells = page.locator("[data-field=limits] input")
    paste(cells.first, "5\t\t\n10\t\t2\n30\t\t3")
    paste(cells.nth(1), "Accept\n\n0\n2\n")
    assert [cell.input_value() for cell in cells.all()] == ["5", "", "", "10", "0", "2", "30", "2", "3"]

    page.goto(f"{site.url}/analyses/new/bayes_compare/{on_it}")
    models = page.locator("[data-field=models] > fieldset > .items > .items-rows > .items-row")
    page.locator("[data-field=models] > fieldset > .items > .items-foot > button").click()
    models.first.get_by_role("combobox").first.select_option("exponential")
    models.last.get_by_role("combobox").first.select_option("weibull")
    offered = models.last.get_by_role("group", name="Fixed parameters").get_by_role("combobox")
    assert [field.input_value() for field in offered.all()] == ["shape", "scale"]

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
    page.locator("#id_successes").fill("30")
    page.locator("#id_trials").fill("10")
    click(page, "Run the analysis", "button")
    expect(page.locator(".field-error")).to_contain_text("30")
    page.locator("#id_successes").fill("3")
    run(page, "interval")
    click(page, "Use as the next prior")
    expect(page.get_by_label("Alpha", exact=True)).to_have_value("5")
    expect(page.get_by_label("Beta", exact=True)).to_have_value("8")
    expect(page.locator("#id_trials")).to_have_value("")
