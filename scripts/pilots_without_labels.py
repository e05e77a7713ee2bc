"""Repeats the winning pilot runs of a track's designs with answers only, and prints their validation accuracy."""

from dataclasses import replace
from pathlib import Path

import typer
from tune_track import SHARE

from analogyzoo import train
from analogyzoo.leaderboard.runs import card_of
from analogyzoo.leaderboard.tracks import Track
from analogyzoo.recipe.registry import installed


def main(name: str, out: Path, designs: list[str]) -> None:
    track = Track.named(name, installed())
    pilots = replace(track, teraflops=SHARE * track.teraflops)
    for design in designs:
        entry = pilots.entry(design)
        *losses_on_answers, _supervision = entry.loss
        card = card_of(train(entry.model_copy(update={"loss": losses_on_answers}), out / design, resume=True))
        assert card and card.validation_accuracy
        print(f"{design}: {card.validation_accuracy:.1%}", flush=True)


if __name__ == "__main__":
    typer.run(main)
