from django import forms

from samplewise.uploads.forms import table_file_field


class UploadForm(forms.Form):
    file = table_file_field()
    name = forms.CharField(max_length=200, required=False, help_text="Left blank, it is named after the file.")


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)
