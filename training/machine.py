"""Where training runs: the device, its precision, and the other processes that `torchrun` started."""

import ctypes
import mmap
import os
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from importlib import import_module
from typing import Any, Literal

import torch
from torch import Tensor, distributed

from redraft.corpora.errors import RedraftError

Device = Literal["auto", "cpu", "cuda"]
TrainingPrecision = Literal["auto", "float32", "bfloat16"]
Precision = Literal[TrainingPrecision, "int8"]

_RESERVE = 4 << 30


@dataclass(frozen=True)
class Machine:
    device: torch.device
    bfloat16: bool
    rank: int = 0
    processes: int = 1
    int8: bool = False  # for the matrix products of decoding

    @classmethod
    def choose(cls, device: Device = "auto", precision: Precision = "auto") -> "Machine":
        """CUDA if there is one, and bfloat16 where the hardware has it; emulated, it is slower than float32."""
        if precision == "int8" and (device == "cuda" or not has_avx2()):
            raise RedraftError("int8 needs an x86 CPU with AVX2. Use another precision.")
        if device == "cuda" and not torch.cuda.is_available():
            raise RedraftError("the device is set to cuda, but torch finds no GPU.")
        if device != "cpu" and precision != "int8" and torch.cuda.is_available():
            place = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
            native = torch.cuda.get_device_capability(place)[0] >= 8
            # cuDNN's attention makes a plan for each new shape, and nearly every batch has one.
            torch.backends.cuda.enable_cudnn_sdp(False)
        else:
            place = torch.device("cpu")
            native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
        bfloat16 = native if precision in ("auto", "int8") else precision == "bfloat16"
        rank, processes = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
        return cls(place, bfloat16, rank, processes, precision == "int8")

    @property
    def dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.bfloat16 else torch.float32

    @property
    def choice(self) -> tuple[Precision, Device]:
        precision: Precision = "int8" if self.int8 else "bfloat16" if self.bfloat16 else "float32"
        return precision, "cuda" if self.device.type == "cuda" else "cpu"

    @property
    def leads(self) -> bool:
        """One process writes the run's files."""
        return self.rank == 0

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, self.bfloat16)

    def sum(self, values: Tensor) -> Tensor:
        """Over all processes, in place."""
        if self.processes > 1:
            distributed.all_reduce(values)
        return values

    def wait(self) -> None:
        self.sum(torch.zeros(1, device=self.device)).item()

    @contextmanager
    def leader_first(self) -> Iterator[None]:
        """The other processes enter when the first has left."""
        if not self.leads:
            self.wait()
        yield
        if self.leads:
            self.wait()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Join the other processes, and leave the caller's random state as it was."""
        on_gpu = self.device.type == "cuda"
        torch.cuda.set_device(self.device) if on_gpu else keep_freed_memory()
        joins = self.processes > 1 and not distributed.is_initialized()
        if joins:
            # Imported later, as DDP does, it keeps the group in its default arguments. The group's
            # threads then outlive it, and can abort the process as it exits.
            import_module("torch.distributed.nn")
            # The others wait while the first tokenises a large corpus.
            distributed.init_process_group("nccl" if on_gpu else "gloo", timeout=timedelta(hours=3))
        try:
            with torch.random.fork_rng(devices=[self.device] if on_gpu else []):
                yield
        finally:
            if joins:
                distributed.destroy_process_group()


def has_avx2() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


@cache
def keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and then pays a page fault for every 4 kB of the next."""
    if platform.libc_ver()[0] != "glibc":
        return
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    libc.mallopt(mmap_max, 0)
    libc.mallopt(trim_threshold, -1)
    # Address space for the heap to grow into, in huge pages. It takes no memory until it is used.
    libc.malloc.restype = ctypes.c_void_p
    if start := libc.malloc(ctypes.c_size_t(_RESERVE)):
        page = start + -start % mmap.PAGESIZE
        libc.madvise(ctypes.c_void_p(page), ctypes.c_size_t(_RESERVE - mmap.PAGESIZE), mmap.MADV_HUGEPAGE)
        libc.free(ctypes.c_void_p(start))
