"""Photos, recordings and other files that belong to an interview, finished or not.

attachment = services.attach(response, request.FILES["photo"])   # InputError if it is empty or too large
attachment.name                    # the answer to store: no other file of this response has that name
services.files_of(response)        # {name: Attachment}; get_absolute_url() downloads one
services.drop_unused(response, answers)   # on finishing a draft: deletes the files that no answer names

Deleting a response deletes its files.
"""
