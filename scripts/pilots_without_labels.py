"""Repeats the winning pilot runs of a track's designs with answers only, and prints their validation accuracy."""

from pathlib import Path

import typer
from tune_track import pilot_track, trained_accuracy

from analogyzoo.leaderboard.tracks import Track
from analogyzoo.recipe.registry import installed


def main(name: str, out: Path, designs: list[str]) -> None:
    track = pilot_track(Track.named(name, installed()))
    for design in designs:
        entry = track.entry(design)
        *losses_on_answers, _supervision = entry.loss
        accuracy = trained_accuracy(entry.model_copy(update={"loss": losses_on_answers}), out / design)
        print(f"{design}: {accuracy:.1%}", flush=True)


if __name__ == "__main__":
    typer.run(main)
