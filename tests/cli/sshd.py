"""A real sshd on the loopback interface, behind a relay that can cut its connections."""
import getpass
import os
import select
import shutil
import socket
import subprocess
import threading
from pathlib import Path

SSHD = shutil.which("sshd", path="/usr/sbin:/usr/bin:/sbin")


class Sshd:
    """The hosts `one` and `two` both lead to it. Nothing listens where `down` leads."""

    def __init__(self, folder):
        for name in "host", "user":
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name],
                           check=True)
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        self.home = folder / "home"
        self.home.mkdir()
        self._server_config = folder / "sshd_config"
        self._server_config.write_text(f"""HostKey {folder}/host
AuthorizedKeysFile {folder}/user.pub
StrictModes no
UsePAM no
PermitRootLogin prohibit-password
PasswordAuthentication no
SetEnv HOME={self.home}
""")
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._unused = socket.socket()
        self._unused.bind(("127.0.0.1", 0))
        self.config = folder / "ssh_config"
        self.config.write_text(f"""Host down
Port {self._unused.getsockname()[1]}
Host *
HostName 127.0.0.1
Port {self._listener.getsockname()[1]}
User {getpass.getuser()}
IdentityFile {folder}/user
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile {folder}/known_hosts
StrictHostKeyChecking accept-new
KexAlgorithms curve25519-sha256
LogLevel ERROR
""")
        self._open = set()
        self.reset()
        threading.Thread(target=self._accept, daemon=True).start()

    def reset(self):
        self.sent = 0  # bytes towards the server
        self.cut_after = None  # a connection is cut once, when it has carried this many bytes
        self.cuts = 0

    def cut(self):
        for client in list(self._open):
            client.shutdown(socket.SHUT_RDWR)

    def stop(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._unused.close()

    def _accept(self):
        while True:
            try:
                client, _ = self._listener.accept()
            except OSError:
                return
            threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    def _relay(self, client):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        near, far = socket.socketpair()
        server = subprocess.Popen([SSHD, "-i", "-e", "-f", self._server_config], stdin=far,
                                  stdout=far, stderr=subprocess.DEVNULL)
        far.close()
        self._open.add(client)
        try:
            self._copy(client, near)
        except OSError:
            pass
        self._open.discard(client)
        client.close()
        near.close()
        server.wait()

    def _copy(self, client, server):
        carried = 0
        while True:
            for source in select.select([client, server], [], [])[0]:
                data = source.recv(65536)
                carried += len(data)
                if self.cut_after and carried > self.cut_after:
                    self.cut_after = None
                    self.cuts += 1
                    return
                if not data:
                    return
                self.sent += len(data) * (source is client)
                (server if source is client else client).sendall(data)
