"""Figures of what the model represents: the right choice's relation, and each stream's vectors."""

import numpy as np
import torch
from matplotlib.figure import Figure
from sklearn.decomposition import KernelPCA
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

from analogyzoo.data import Array
from analogyzoo.explain.study import Study, panes

FEWEST = 8
COMPONENTS = 768


def rule_map(study: Study) -> Figure | None:
    if (relations := _relations(study)) is None:
        return None
    points = TSNE(perplexity=min(30, (len(relations) - 1) / 3), init="random", random_state=0).fit_transform(relations)
    figure, axes = panes(len(study.groupings), "t-SNE of the right choice's rule representation")
    for ax, grouping in zip(axes, study.groupings, strict=True):
        for value, places in study.classes(grouping).items():
            ax.scatter(*points[places].T, s=7, label=value)
        ax.set(title=grouping, xticks=[], yticks=[])
        ax.legend(fontsize=6, markerscale=1.5)
    return figure


def rule_cosines(study: Study) -> Figure | None:
    if (relations := _relations(study)) is None:
        return None
    gamma = 1 / (relations.var(axis=0).sum() + 1e-12)
    kernel_pca = KernelPCA(min(COMPONENTS, *relations.shape), kernel="rbf", gamma=gamma, random_state=0)
    reduced = normalize(kernel_pca.fit_transform(relations))
    cosines = reduced @ reduced.T
    np.fill_diagonal(cosines, 0)  # a puzzle is not compared with itself
    figure, axes = panes(len(study.groupings), "Mean cosine between rule representations, after RBF kernel PCA")
    for ax, grouping in zip(axes, study.groupings, strict=True):
        classes = study.classes(grouping)
        members = np.array([np.isin(range(len(cosines)), places) for places in classes.values()], float)
        counts = members.sum(axis=1)
        means = members @ cosines @ members.T / (np.outer(counts, counts) - np.diag(counts)).clip(min=1)
        figure.colorbar(
            ax.imshow(means, cmap="RdBu_r", vmin=-np.abs(means).max(), vmax=np.abs(means).max()), shrink=0.7
        )
        ax.set_title(grouping)
        ax.set_xticks(range(len(classes)), list(classes), rotation=45, ha="right")
        ax.set_yticks(range(len(classes)), list(classes))
    return figure


def stream_similarity(study: Study) -> Figure | None:
    if not study.model.stream_cosines:
        return None
    cosines = torch.cat(study.model.stream_cosines).numpy()
    figure, (ax,) = panes(1, "Cosine between the two streams' vectors", size=(6, 4))
    ax.hist(cosines, bins=50)
    rug = cosines[:: max(1, len(cosines) // 500)]
    ax.plot(rug, np.full(len(rug), 0.02), "|k", alpha=0.3, transform=ax.get_xaxis_transform())
    ax.set(xlabel="cosine", ylabel="panels")
    return figure


def _relations(study: Study) -> Array | None:
    enough = len(study.model.relations) >= FEWEST and study.groupings
    return torch.stack(study.model.relations).numpy() if enough else None
