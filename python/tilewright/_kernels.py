"""The kernel that a call gets: why that one, its source, and the search for a faster one."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pyopencl.array import Array

from ._arguments import Arrays, Keywords, Operand, read_arguments
from ._devices import handles_of
from ._library import CData, c_text, call, create, ffi, lib, sized, text_of
from ._problem import Problem
from ._transfer import HostArray, queue_for

if TYPE_CHECKING:
    from typing_extensions import Unpack

Target = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Explanation:
    """What `explain` finds. Printing it gives a summary."""

    device: str
    config: str  # complete, so it can be pinned
    reason: str
    candidates: list[tuple[float, str]]  # estimated seconds and configs, the best first
    work_groups: int
    workspace_bytes: int
    copied: list[str]  # the arguments that do not serve as they lie, NumPy's among them

    def __str__(self) -> str:
        return (
            f"Device   {self.device}\n"
            f"Config   {self.config}\n"
            f"Why      {self.reason}\n"
            f"Launch   work-groups: {self.work_groups}, workspace: {self.workspace_bytes} bytes\n"
            f"Copied   {', '.join(self.copied) or 'nothing'}"
        )


@dataclass(frozen=True)
class Tuning:
    """What `tune` finds. Times are for one call."""

    best_config: str
    best_seconds: float
    default_seconds: float
    timed: int  # configs that gave the right result
    rejected: int
    saved: bool  # whether best_config is now in the tuning file


def _without_buffers(problem: Problem, arrays: Arrays) -> CData:
    struct = problem.struct
    for slot in problem.slots:
        array = arrays.get(slot.name)
        slot.field.buffer = ffi.NULL
        lies = isinstance(array, Array) and not slot.staged
        slot.field.offset = getattr(array, "offset", 0) // slot.itemsize if lies else 0
    return struct


def _context_for(keywords: Keywords, arrays: Arrays) -> CData:
    return handles_of(queue_for(keywords.get("device"), *arrays.values()))[0]


def _plan(problem: Problem, arrays: Arrays, target: Target, keywords: Keywords) -> tuple[Any, Any]:
    """The profile, and with a device the plan, which knows the tuning file and the driver."""
    struct = _without_buffers(problem, arrays)
    if target is not None:
        if keywords.get("device") is not None:
            raise ValueError("give either a device or a target")
        name = c_text("target", os.fspath(target))
        return create("tw_profile", lib.tw_profile_open, name), ffi.NULL
    context = _context_for(keywords, arrays)
    plan = create("tw_plan", lib.tw_plan_create, context, struct, subject=problem.subject)
    return create("tw_profile", lib.tw_context_profile, context), plan


def explain(
    a: Operand,
    b: Operand,
    out: HostArray | Array | None = None,
    *,
    target: Target = None,
    **keywords: Unpack[Keywords],
) -> Explanation:
    """Says which kernel `matmul` takes for these arguments, and why. It reads no array's values.

    It compiles that kernel, so a later call does not wait. With a `target` it needs no device:
    that is a built-in profile, such as "h100" or "cpu", or the path of a saved one.
    """
    problem, arrays = read_arguments(a, b, out, keywords)
    profile, plan = _plan(problem, arrays, target, keywords)
    found = create(
        "tw_inspection", lib.tw_inspect, problem.struct, profile, plan, subject=problem.subject
    )
    candidates = found.candidates[0 : found.candidate_count] if found.candidate_count else []
    return Explanation(
        device=text_of(lib.tw_profile_name(profile)),
        config=text_of(found.config),
        reason=text_of(found.origin) if found.origin else "the best estimate that can run",
        candidates=[(each.seconds, text_of(each.config)) for each in candidates],
        work_groups=found.work_groups,
        workspace_bytes=found.workspace_bytes,
        copied=[slot.name for slot in problem.slots if slot.staged],
    )


def dump(
    a: Operand,
    b: Operand,
    out: HostArray | Array | None = None,
    *,
    target: Target = None,
    **keywords: Unpack[Keywords],
) -> str:
    """Gives the OpenCL C of the kernel that `explain` describes. Its header says how to run it."""
    problem, arrays = read_arguments(a, b, out, keywords)
    profile, plan = _plan(problem, arrays, target, keywords)
    struct = ffi.new("tw_problem *", problem.struct[0])
    if plan:
        struct.config = lib.tw_plan_config(plan)
    recipe = create("tw_recipe", lib.tw_recipe_create, struct, profile, subject=problem.subject)
    return text_of(lib.tw_recipe_source(recipe))


def tune(
    a: Operand,
    b: Operand,
    out: HostArray | Array | None = None,
    *,
    seconds: float = 30,
    progress: bool = True,
    **keywords: Unpack[Keywords],
) -> Tuning:
    """Times configs for a call of `matmul`, on data of its own, and saves the best.

    Later calls and later processes use it. The search takes about `seconds`, and draws a progress
    bar on the standard error. Ctrl-C saves the best so far, and then raises KeyboardInterrupt.
    """
    from tqdm import tqdm  # slow to import, and needed only here

    if not 0 < seconds < float("inf"):
        raise ValueError(f"seconds is {seconds}, but must be finite and above 0")
    problem, arrays = read_arguments(a, b, out, keywords)
    context, struct = _context_for(keywords, arrays), _without_buffers(problem, arrays)
    interruptions: list[BaseException] = []
    shape = "{l_bar}{bar}| {elapsed}{postfix}"
    with tqdm(desc="Tuning", total=seconds, bar_format=shape, disable=not progress) as bar:

        def show(_user: CData, so_far: CData) -> bool:
            bar.n = min(so_far.elapsed_seconds, seconds)
            gain = so_far.default_seconds / so_far.best_seconds if so_far.best_seconds else 1
            bar.set_postfix_str(f"{so_far.timed} timed, {gain:.2f}x the default's speed")
            return True

        callback = ffi.callback(
            "tw_tune_progress_function",
            show,
            error=False,
            onerror=lambda _kind, raised, _trace: interruptions.append(raised),
        )
        options = sized("tw_tune_options", budget_seconds=seconds, progress=callback)
        report = sized("tw_tune_report")
        call(lib.tw_tune, context, struct, options, report, subject=problem.subject)
    if interruptions:
        raise interruptions[0]
    return Tuning(
        best_config=text_of(report.best_config),
        best_seconds=report.best_seconds,
        default_seconds=report.default_seconds,
        timed=report.timed,
        rejected=report.rejected,
        saved=bool(report.saved),
    )
