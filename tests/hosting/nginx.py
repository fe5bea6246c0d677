"""A real nginx on loopback, as two proxies in a row."""

import os
import shutil
import subprocess

from tests.support.servers import free_port, kill, listens, self_signed, until

PROGRAM = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")

# Requests go on as they arrive, and with every header, so that quizloop meets what a client sent.
CONFIG = """
daemon off;
master_process off;
pid pid;
events {{}}
http {{
    access_log off;
    {temporary}
    underscores_in_headers on;
    proxy_request_buffering off;
    proxy_http_version 1.1;
    server {{
        listen 127.0.0.1:{outer} ssl;
        ssl_certificate cert;
        ssl_certificate_key key;
        location / {{
            proxy_pass http://127.0.0.1:{inner};
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
            proxy_set_header X-Forwarded-Proto $scheme;
            proxy_set_header X-Forwarded-Host $http_host;
        }}
    }}
    server {{
        listen 127.0.0.1:{inner};
        location / {{
            proxy_pass http://127.0.0.1:{upstream};
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }}
    }}
}}
"""


class TwoProxies:
    """The outer one ends TLS. The inner one adds an address, and passes the scheme on."""

    def __init__(self, folder, upstream_port):
        self.port, self.certificate = free_port(), folder / "cert"
        self_signed(folder, "IP:127.0.0.1")
        temporary = " ".join(f"{name}_temp_path {name};" for name in TEMPORARY)
        ports = {"outer": self.port, "inner": free_port(), "upstream": upstream_port}
        (folder / "nginx.conf").write_text(CONFIG.format(temporary=temporary, **ports))
        command = [PROGRAM, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        self.process = subprocess.Popen(command, start_new_session=True)
        until(lambda: listens(self.port), "nginx")

    def close(self):
        kill(self.process)
