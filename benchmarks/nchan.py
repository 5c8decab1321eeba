"""Nchan, the peer in `fleet`: nginx holds the polls, stores nothing on disk and takes no acks."""

import socket

from tests.support.processes import Process, free_port

# Debian's libnginx-mod-nchan. It has two workers, as the service has.
CONFIGURATION = """
load_module /usr/lib/nginx/modules/ngx_nchan_module.so;
daemon off;
pid nginx.pid;
worker_processes 2;
events {{ worker_connections {connections}; }}
http {{
    access_log off;
    client_body_temp_path body;
    server {{
        listen 127.0.0.1:{port} backlog=4096;
        location ~ ^/poll/(\\w+)$ {{
            nchan_subscriber longpoll;
            nchan_channel_id $1;
            nchan_subscriber_timeout {wait};
        }}
        location ~ ^/v1/robots/(\\w+)/commands$ {{
            nchan_publisher;
            nchan_channel_id $1;
        }}
    }}
}}
"""


class Nchan(Process):
    def __init__(self, folder, robots, wait):
        self.port = free_port()
        super().__init__(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder)
        # Either worker may be given every robot.
        text = CONFIGURATION.format(port=self.port, connections=robots + 1000, wait=wait)
        (folder / "nginx.conf").write_text(text)

    def start(self):
        return super().start().wait_ready(self._answers)

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
