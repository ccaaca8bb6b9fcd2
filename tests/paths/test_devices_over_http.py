"""A device against a real server, which alone shows how chunked bodies and simultaneous posts fare."""

from concurrent.futures import ThreadPoolExecutor

import httpx
from playwright.sync_api import expect

from tests.looks import assert_sound
from tests.surveys.openrosa.phone import entries, filled, multipart
from tests.surveys.samples import small_xlsform


def new_wave(api):
    survey = api.post("surveys/", data={"name": "Poll"}, files={"xlsform": ("f.xlsx", small_xlsform())}).json()["id"]
    return api.post(f"surveys/{survey}/waves/", json={"name": "Spring"}).json()["id"]


def send_in_chunks(url, files=None, **answers):
    with httpx.Client(trust_env=False, timeout=120) as client:
        (form,) = entries(client.get(f"{url}/formList"))
        body, content_type = multipart(filled(form, **answers), files, **{"*isIncomplete*": "yes"})
        chunks = (body[start : start + 5000] for start in range(0, len(body), 5000))
        reply = client.post(f"{url}/submission", content=chunks, headers={"Content-Type": content_type})
    assert "Content-Length" not in reply.request.headers
    return reply.status_code


def test_simultaneous_chunked_posts_with_many_files_store_one_response(site):
    api = site.member().api()
    wave = new_wave(api)
    url = api.post(f"waves/{wave}/devices/", json={"name": "Tablet"}).json()["url"]
    first = {f"{number}.jpg": b"%d" % number for number in range(130)}
    second = {"film.mp4": bytes(range(256)) * 12_000}

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(lambda files: send_in_chunks(url, files), [first, second] * 3))

    (response,) = api.get(f"waves/{wave}/responses/").json()["results"]
    files = api.get(f"responses/{response['id']}/attachments/", params={"limit": 1000}).json()["results"]
    film = next(file for file in files if file["name"] == "film.mp4")
    assert (statuses, response["flags"], len(files)) == ([201] * 6, [], 131)
    assert api.get(f"attachments/{film['id']}/").content == second["film.mp4"]
    assert httpx.head(f"{url}/submission", trust_env=False).status_code == 204
    assert url.rpartition("/")[2] not in site.output


def test_an_editor_sets_up_a_device_and_reviews_what_it_sends(site, page):
    member = site.member()
    wave = new_wave(member.api())
    page.goto(member.link)
    page.goto(f"{site.url}/surveys/waves/{wave}/devices/")
    page.get_by_label("Name").fill("Tablet 4")
    page.get_by_role("button", name="Add and show its QR code").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    assert_sound(page)
    url = page.get_by_label("Address of the device").input_value()

    send_in_chunks(url), send_in_chunks(url, age="41")
    page.reload()

    expect(page.get_by_role("img", name="QR code")).to_have_count(0)
    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_role("link", name="It differs").click()
    expect(page.locator(".item", has_text="How old are you?").get_by_role("definition")).to_have_text(["40", "41"])
    assert_sound(page)
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("is now response")).to_be_visible()
