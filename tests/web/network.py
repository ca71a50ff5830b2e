"""A relay on loopback whose connections can die without a word, as after a change of Wi-Fi."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class _Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server_port):
        super().__init__(("127.0.0.1", 0), None)
        self.port = self.server_address[1]
        self._server_port = server_port
        self._network = object()

    def drop_silently(self):
        """Connections made so far stay open and carry nothing. New ones work."""
        self._network = object()

    def finish_request(self, browser, _):
        network = self._network

        def carry(source, sink):
            with suppress(OSError):
                while data := source.recv(65536):
                    if network is self._network:
                        sink.sendall(data)
                if network is self._network:
                    sink.shutdown(socket.SHUT_RDWR)

        with socket.create_connection(("127.0.0.1", self._server_port)) as server:
            threading.Thread(target=carry, args=(server, browser), daemon=True).start()
            carry(browser, server)


@contextmanager
def fickle_network(server_port):
    with _Relay(server_port) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
