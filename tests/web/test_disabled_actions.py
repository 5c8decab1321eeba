"""Disabled actions, kept for each profile."""

import pytest


def test_each_profile_keeps_its_own_list(service, robot_id):
    def disabled(**settings):
        return service.configure(robot_id, **settings)["disabled_actions"]

    assert disabled(disabled_actions=[8, 1]) == [1, 8]
    assert disabled(profile="duos-15") == [1, 8]
    assert disabled(profile="duos", disabled_by_profile={"bittle": [2]}) == []
    assert disabled(disabled_actions=[6]) == [6]
    lists = service.configure(robot_id, stage=1)["disabled_by_profile"]
    assert lists == {"duos-15": [1, 8], "duos": [6], "bittle": [2]}
    assert disabled(profile="bittle") == [2]
    assert disabled(profile="duos-15", disabled_by_profile={"duos": []}) == [1, 8]
    assert disabled(profile="duos") == []


def test_the_list_of_the_profile_that_a_command_is_for_holds(service, robot_id):
    service.configure(robot_id, disabled_by_profile={"duos": [1], "duos-15": [6]})
    body = {"profile": "duos-15", "action_sequence": [6]}
    assert service.post(f"/v1/robots/{robot_id}/commands", body).json()["code"] == "disabled_action"
    command_id = service.submit(robot_id, profile="duos-15", action_sequence=[1])
    service.configure(robot_id, disabled_by_profile={"duos": [1, 2]})
    assert service.read(robot_id, command_id)["state"] == "queued"
    service.configure(robot_id, disabled_by_profile={"duos-15": [1]})
    assert service.read(robot_id, command_id)["state"] == "failed"


@pytest.mark.parametrize(
    ("lists", "code"), [({"duos": [999]}, "unknown_action"), ({"toaster": [1]}, "unknown_profile")]
)
def test_a_wrong_list_changes_nothing(service, robot_id, lists, code):
    service.configure(robot_id, disabled_actions=[1])
    reply = service.request("PATCH", f"/v1/robots/{robot_id}", json={"disabled_by_profile": lists})
    assert reply.json()["code"] == code
    assert service.get(f"/v1/robots/{robot_id}").json()["disabled_actions"] == [1]
