"""`narrate` on the routes, without a voice."""

STORY = "Mia walked in and waved. It was noon, and the sun was hot."


def kinds(plan):
    return [step["kind"] for step in plan["performance"]["steps"]]


def test_a_plan_has_words_only_when_they_are_asked_for(service):
    silent = service.post("/v1/plans", {"text": STORY}).json()
    assert (silent["format_version"], set(kinds(silent))) == (1, {"move"})
    told = service.post("/v1/plans", {"text": STORY, "narrate": True}).json()
    says = [step for step in told["performance"]["steps"] if step["kind"] == "say"]
    assert (told["format_version"], " ".join(say["text"] for say in says)) == (2, STORY)
    assert {(say["role"], say["audio"]) for say in says} == {("narrator", None)}


def test_a_queued_story_and_its_preview_sent_back_are_the_same_performance(service, robot_id):
    preview = service.post("/v1/plans", {"text": STORY, "narrate": True}).json()
    for body in ({"text": STORY, "narrate": True}, {"plan": preview}):
        command_id = service.submit(robot_id, **body)
        command = service.wait_for(robot_id, command_id, where=lambda one: one["complete"])
        assert command["plan"]["performance"] == preview["performance"]


def test_an_edited_plan_is_timed_again(service):
    plan = service.post("/v1/plans", {"text": STORY, "narrate": True}).json()
    plan["segments"][-1]["actions"].append(8)
    plan["action_sequence"].insert(-1, 8)
    again = service.post("/v1/plans", {"plan": plan}).json()
    *_, added, rest = (step for step in again["performance"]["steps"] if step["kind"] == "move")
    assert (added["action"], added["reason"], rest["at"]) == (8, "operator", again["seconds"])
    assert again["seconds"] >= plan["seconds"] + 7


def test_a_limit_too_short_for_the_words_is_refused_at_once_with_the_time(service, robot_id):
    body = {"text": STORY, "narrate": True, "max_seconds": 2}
    for path in ("/v1/plans", f"/v1/robots/{robot_id}/commands"):
        reply = service.post(path, body)
        assert (reply.status_code, reply.json()["code"]) == (422, "limit_exceeded")
        assert "takes 4 s" in reply.json()["error"]
