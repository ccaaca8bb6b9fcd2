"""Responses and their revisions, entered on the web or sent to the API.

Self-completion, for a caller that has checked the respondent's link:

    response = services.start_self_completion(wave_id=..., key=..., case=case, preloaded={"age": 40})
    redirect(respondents.address_of(response))     # secret; resumes it, or shows how it ended
    gates.add_guard(guard)      # guard(response) runs on each of the respondent's requests, and may refuse it
    gates.add_gate(gate)        # gate(response, answers) runs as any interview finishes, and may give an Ending

    services.start_interview(wave_id=..., by=..., key=..., case=case, preloaded=...)      # for an interviewer
    corrections.correct_response(response_id=..., by=..., changes={"member[2]/age": 9}, reason=...)

A page without a stored response, as in a preview:

    conductor.sheet_of(interview, version_id)      # the context for surveys/interviews/sheet.html
    interview.submit(posted.answers_in(request.POST))
"""
