"""With LOOPBACK_ONLY set, refuses connections that would leave the machine. Subprocesses find it on PYTHONPATH."""

import ipaddress
import os
import socket
import sys


def _is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "", "localhost", socket.gethostname())


def _guard(event, arguments):
    if not event.startswith("socket.") or "LOOPBACK_ONLY" not in os.environ:
        return
    if event == "socket.getaddrinfo" and not _is_local(arguments[0]):
        raise socket.gaierror(f"tests may not look up {arguments[0]}")
    if event == "socket.connect" and isinstance(arguments[1], tuple) and not _is_local(arguments[1][0]):
        raise OSError(f"tests may not connect to {arguments[1]}")


sys.addaudithook(_guard)
