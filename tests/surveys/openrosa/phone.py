"""A stand-in for ODK Collect, written from the OpenRosa standard."""

from uuid import UUID
from xml.etree import ElementTree

import httpx


def entries(reply):
    """A form list's or manifest's entries, without the namespace."""
    root = ElementTree.fromstring(reply.content)
    return [{field.tag.partition("}")[2]: field.text for field in entry} for entry in root]


def filled(form, number=1, *, edits=None, trust="yes", age="40", more=""):
    """An interview on `small_xlsform`, as the form list's entry names it."""
    deprecated = f"<deprecatedID>uuid:{UUID(int=edits)}</deprecatedID>" if edits else ""
    return (
        f'<?xml version="1.0"?><data id="{form["formID"]}" version="{form["version"]}"><trust>{trust}</trust>'
        f"<about><age>{age}</age><moved/></about><news>tv web</news><rating>3</rating><thanks/>{more}"
        f"<meta><instanceID>uuid:{UUID(int=number)}</instanceID>{deprecated}</meta></data>"
    )


def multipart(xml, files=None, **fields):
    """The body of a post, and its content type."""
    parts = {"xml_submission_file": ("interview.xml", xml.encode(), "text/xml")}
    parts |= {name: (name, content) for name, content in (files or {}).items()}
    request = httpx.Request("POST", "http://testserver", files=parts, data=fields)
    return request.read(), request.headers["Content-Type"]


class Phone:
    def __init__(self, client, device):
        self.client, self.id, self.url, self.settings = client, device["id"], device["url"], device["settings"]
        self.form = self.forms()[0]

    def forms(self):
        return entries(self.client.get(f"{self.url}/formList?deviceID=collect:1"))

    def post(self, xml, files=None, **headers):
        body, content_type = multipart(xml, files)
        return self.client.generic("POST", f"{self.url}/submission", body, content_type, headers=headers)

    def send(self, number=1, *, files=None, **answers):
        reply = self.post(filled(self.form, number, **answers), files)
        assert reply.status_code == 201, reply.content
        return reply
