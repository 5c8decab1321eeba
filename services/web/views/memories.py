"""The routes for a robot's memories. A password travels in a body, so that no log holds it."""

from __future__ import annotations

from services.model import ErrorCode
from services.model.memories import Memory
from services.usecases.memory.vault import Opened, Vault, check_password
from services.web.context import fleet
from services.web.routing import Routes
from services.web.schemas.memories import (
    MemoriesExport,
    MemoriesQuery,
    MemoriesReply,
    MemoryEdit,
    NewPasswordBody,
    OpenMemory,
    PasswordBody,
    PrivateMemoriesReply,
    PrivateMemory,
    PrivateMemoryEdit,
)
from services.web.schemas.robots import Success

routes = Routes("Memories")

_ALL = "/v1/memories"
_PRIVATE = "/v1/private-memories"
_LOCKED: tuple[ErrorCode, ...] = ("no_password", "wrong_password", "too_many_attempts")


@routes.add("GET", _ALL)
def list_memories(query: MemoriesQuery) -> MemoriesReply:
    """What a robot remembers, without the private memories."""
    record = fleet().memories.record(query.robot_id).read()
    return MemoriesReply(
        memories=[_open(one) for one in reversed(record.memories)],
        has_password=bool(record.lock),
        private_count=len(record.private),
    )


@routes.add("PATCH", _ALL + "/{memory_id}", errors=("not_found", "private_fact"))
def edit_memory(memory_id: str, query: MemoriesQuery, body: MemoryEdit) -> OpenMemory:
    """Change a memory's words. It replaces any other that they contradict."""
    return _open(fleet().memories.edit(query.robot_id, memory_id, body.text))


@routes.add("DELETE", _ALL + "/{memory_id}", errors=("not_found",))
def delete_memory(memory_id: str, query: MemoriesQuery) -> Success:
    """Delete one memory."""
    fleet().memories.delete(query.robot_id, memory_id)
    return Success()


@routes.add("DELETE", _ALL)
def delete_memories(query: MemoriesQuery) -> Success:
    """Delete all of a robot's memories but the private ones."""
    fleet().memories.revise(query.robot_id, lambda _: None)
    return Success()


@routes.add("GET", _ALL + "/export")
def export_memories(query: MemoriesQuery) -> MemoriesExport:
    """A robot's memories as a file, without the private ones."""
    found = list_memories(query).memories
    return MemoriesExport(robot_id=query.robot_id, memories=found, private=None)


@routes.add("PUT", _PRIVATE + "/password", errors=("unfit_password", *_LOCKED))
def set_memory_password(query: MemoriesQuery, body: NewPasswordBody) -> Success:
    """Set or change the password of a robot's private memories. Open conversations are locked."""
    vault = _vault(query)
    check_password(body.password)
    vault.set_password(
        body.password, vault.unlock(body.old_password) if body.old_password else None
    )
    return Success()


@routes.add("POST", _PRIVATE + "/read", errors=_LOCKED)
def read_private_memories(query: MemoriesQuery, body: PasswordBody) -> PrivateMemoriesReply:
    """A robot's private memories.

    After five wrong passwords, here or in a conversation, none is taken for 15 minutes.
    """
    vault = _vault(query)
    found = vault.read(vault.unlock(body.password))
    return PrivateMemoriesReply(private=[_private(one) for one in reversed(found)])


@routes.add("POST", _PRIVATE + "/export", errors=_LOCKED)
def export_all_memories(query: MemoriesQuery, body: PasswordBody) -> MemoriesExport:
    """A robot's memories as a file, with the private ones in plain text."""
    private = read_private_memories(query, body).private
    return export_memories(query).model_copy(update={"private": private})


@routes.add("PATCH", _PRIVATE + "/{memory_id}", errors=("not_found", *_LOCKED))
def edit_private_memory(
    memory_id: str, query: MemoriesQuery, body: PrivateMemoryEdit
) -> PrivateMemory:
    """Change a private memory's words."""
    vault = _vault(query)
    return _private(vault.edit(vault.unlock(body.password), memory_id, body.text))


@routes.add("POST", _PRIVATE + "/{memory_id}/delete", errors=("not_found", *_LOCKED))
def delete_private_memory(memory_id: str, query: MemoriesQuery, body: PasswordBody) -> Success:
    """Delete one private memory."""
    vault = _vault(query)
    vault.delete(vault.unlock(body.password), [memory_id])
    return Success()


@routes.add("DELETE", _PRIVATE)
def erase_private_memories(query: MemoriesQuery) -> Success:
    """Erase all private memories and their password. This alone needs no password."""
    _vault(query).erase()
    return Success()


def _vault(query: MemoriesQuery) -> Vault:
    return Vault(fleet().memories.record(query.robot_id))


def _open(memory: Memory) -> OpenMemory:
    return OpenMemory.model_validate(memory.model_dump())


def _private(memory: Opened) -> PrivateMemory:
    return PrivateMemory.model_validate(memory._asdict())
