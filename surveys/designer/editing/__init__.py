"""The edits that a draft takes. Pages and the API both send these, and none of them touches the database."""

from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from samplestats import InputError
from surveys.designer.editing.choices import UseChoices
from surveys.designer.editing.content import Dismiss, RemoveLookup, Update
from surveys.designer.editing.languages import AddLanguage, DefaultLanguage, RemoveLanguage, Retitle, Translate
from surveys.designer.editing.media import RemoveMedia, ShowMedia
from surveys.designer.editing.structure import Add, Delete, Duplicate, Move, Ungroup, Wrap

Edit = (
    Add | Update | Move | Duplicate | Delete | Wrap | Ungroup | UseChoices | Dismiss | RemoveLookup
    | AddLanguage | DefaultLanguage | RemoveLanguage | Translate | Retitle | ShowMedia | RemoveMedia
)  # fmt: skip
_EDIT: TypeAdapter[Edit] = TypeAdapter(Annotated[Edit, Field(discriminator="action")])


def read_edit(given: object) -> Edit:
    try:
        return _EDIT.validate_python(given)
    except ValidationError as error:
        raise refusal(error) from None


def refusal(error: ValidationError) -> InputError:
    faults = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}.".lstrip(": ") for each in error.errors()[:5]]
    return InputError("edit", f"cannot be made. {' '.join(faults)}")
