from dotenv import dotenv_values

from tests.support.model_standin import API_KEY, ModelStandin
from tests.support.processes import ROOT
from tests.support.service import Service

EXAMPLE = ROOT / "deploy/examples/from-old-service.env"


def test_the_guide_names_every_setting_of_its_example():
    guide = (ROOT / "docs/migrating.md").read_text("utf-8")
    assert [name for name in dotenv_values(EXAMPLE) if name not in guide] == []


def test_remote_clients_without_a_key_work_from_an_old_env_file(tmp_path, redis_server, robot_id):
    with ModelStandin() as model:
        service = Service(tmp_path, redis_server.url, DASHSCOPE_HTTP_BASE_URL=model.dashscope_url)
        old = (
            f"WEBHOOK_PORT={service.env.pop('WEBHOOK_PORT')}\nROBOT_BEHAVIOR_PROVIDER=dashscope\n"
            f'DASHSCOPE_API_KEY="{API_KEY}"\nAPI_AUTH_KEY=unused\nFLASK_DEBUG=1\n'
        )
        (tmp_path / ".env").write_text(old + EXAMPLE.read_text(), "utf-8-sig", newline="\r\n")
        with service:
            by_name = {"Host": f"robots.example.org:{service.port}"}
            page = by_name | {"Origin": "http://frontend.example.org:3000"}
            story = {"content": "小猫回家了。", "client_id": robot_id}
            sent = service.post("/emotion", story, headers=page)
            polled = service.get(f"/poll/{robot_id}", headers=by_name).json()
            assert service.get("/v1/service").status_code == 200
    assert (sent.headers["X-Provider"], sent.headers["X-Degraded"]) == ("dashscope", "false")
    assert (polled["command_id"], polled["status"]) == (sent.json()["command_id"], "processing")
