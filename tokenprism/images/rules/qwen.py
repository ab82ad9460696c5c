"""Qwen-VL's rules: the picture is stretched to whole cells, within a budget of pixels."""

import math
from dataclasses import dataclass

from tokenprism.images.rules.base import Clip, Count, Placement, RefusedError, Size

MAX_ASPECT = 200
DEFAULT_FPS = 2.0
MIN_FRAMES = 4
MAX_FRAMES = 768


@dataclass(frozen=True)
class Cells:
    cell: int
    min_pixels: float
    max_pixels: float

    def count(self, size: Size) -> Count:
        layout, steps = self.lay_out(size)
        tokens = layout.grid.area
        total = f"A token a cell: {tokens:,} tokens. The prompt puts 2 markers around them."
        return Count(tokens, layout, (*steps, total))

    def lay_out(self, size: Size) -> tuple[Placement, list[str]]:
        aspect = max(size) / min(size)
        if aspect > MAX_ASPECT:
            raise RefusedError(
                f"Qwen refuses a picture over {MAX_ASPECT} times as long as it is wide, "
                f"and {size} is {aspect:,.1f} times."
            )
        steps = []
        cell_area = self.cell**2
        most = int(self.max_pixels // cell_area)
        grid = Size(*(round(side / self.cell) for side in size))
        if grid.area * cell_area > self.max_pixels:
            steps.append(f"{grid.area:,} cells would pass the budget of {most:,}, so shrink it.")
            shrink = math.sqrt(size.area / self.max_pixels)
            grid = Size(*(max(1, math.floor(side / shrink / self.cell)) for side in size))
            if grid.area > most:
                steps.append(f"One line of cells must stay, so it exceeds the {most:,} even so.")
        elif grid.area * cell_area < self.min_pixels:
            steps.append(f"Enlarge it to at least {self.min_pixels:,.0f} pixels.")
            grow = math.sqrt(self.min_pixels / size.area)
            grid = Size(*(math.ceil(side * grow / self.cell) for side in size))
        picture = grid.times(self.cell)
        steps.append(f"Stretch it to {picture}, which is {grid} cells of {self.cell} px.")
        return Placement(picture, self.cell, grid), steps


@dataclass(frozen=True)
class FramePairs:
    """Qwen2-VL and Qwen2.5-VL, with the defaults of qwen-vl-utils."""

    cell: int = 28
    min_cells: int = 128
    max_cells: int = 768
    clip_cells: int = 115_200

    def count(self, clip: Clip, fps: float | None) -> Count:
        pairs = _sampled_frames(clip, fps) // 2
        cell_area = self.cell**2
        least = self.min_cells * cell_area
        share = min(self.max_cells * cell_area, self.clip_cells * cell_area / pairs)
        layout, steps = Cells(self.cell, least, max(share, int(least * 1.05))).lay_out(clip.size)
        estimate = "These are the defaults of qwen-vl-utils; a server may sample in its own way."
        return _count_pairs(pairs, layout, steps, estimate)


@dataclass(frozen=True)
class TimedFramePairs:
    """Qwen3-VL: one budget for the whole clip, and a written time before each pair."""

    cell: int = 32
    min_pixels: int = 4096
    max_pixels: int = 25_165_824

    def count(self, clip: Clip, fps: float | None) -> Count:
        pairs = math.ceil(_sampled_frames(clip, fps) / 2)
        frames = pairs * 2
        size = clip.size
        if min(size) < self.cell:
            size = Size(*(int(side * (self.cell / min(clip.size))) for side in size))
        cells = Cells(self.cell, self.min_pixels / frames, self.max_pixels / frames)
        layout, steps = cells.lay_out(size)
        # Two markers and "<12.5 seconds>", which is five tokens and one for each whole digit.
        times = (int((pair + 0.5) * clip.seconds / pairs) for pair in range(pairs))
        labels = sum(7 + len(str(time)) for time in times)
        estimate = "These are the defaults of transformers; a server may sample in its own way."
        return _count_pairs(pairs, layout, steps, estimate, labels)


def _sampled_frames(clip: Clip, fps: float | None) -> int:
    if clip.frames < 2:
        raise RefusedError("Qwen takes frames in pairs, and this video has only one.")
    wanted = int(clip.frames / clip.fps * (fps or DEFAULT_FPS))
    return min(max(wanted, MIN_FRAMES), MAX_FRAMES, clip.frames)


def _count_pairs(
    pairs: int, layout: Placement, fitting: list[str], estimate: str, labels: int = 0
) -> Count:
    tokens = pairs * layout.grid.area + labels
    extra = f" + {labels:,} for times and markers" if labels else ""
    steps = (
        f"Take {pairs * 2} frames (the range is {MIN_FRAMES} to {MAX_FRAMES}).",
        *fitting,
        f"Two frames share a grid: {pairs} × {layout.grid.area:,}{extra} = {tokens:,} tokens.",
    )
    return Count(tokens, layout, steps, estimate, frames=pairs * 2)
