"""The residual block that the CNN stream and the rule extractor share."""

from torch import Tensor, nn

from analogyzoo_drnet import Cnn, RuleExtractor


class ResidualBlock(nn.Module):
    """Two units of convolution, activation, batch norm and dropout, beside a 1 x 1 shortcut."""

    def __init__(self, widths: tuple[int, int, int], options: Cnn | RuleExtractor, over_images: bool) -> None:
        """Over images each unit has stride 2 and drops channels. Over a signal, of height 1, it drops positions."""
        super().__init__()
        kernel, dropout, activation = (
            options.kernel,
            options.dropout,
            {"relu": nn.ReLU, "elu": nn.ELU}[options.activation],
        )
        shape, stride = ((kernel, kernel), 2) if over_images else ((1, kernel), 1)
        self.units = nn.Sequential()
        for before, after in (widths[:2], widths[1:]):
            convolution = nn.Conv2d(before, after, shape, stride, padding=(shape[0] // 2, shape[1] // 2))
            drop = nn.Dropout2d(dropout) if over_images else PositionDropout(dropout)
            self.units.extend([convolution, activation(inplace=True), nn.BatchNorm2d(after), drop])
        pools = [nn.MaxPool2d(3, stride=2, padding=1) for _ in range(2 if over_images else 0)]
        self.shortcut = nn.Sequential(*pools, nn.Conv2d(widths[0], widths[2], 1, bias=False))

    def forward(self, maps: Tensor) -> Tensor:
        """`[n, before, H, W]` to `[n, after, H', W']`."""
        return self.units(maps) + self.shortcut(maps)


class PositionDropout(nn.Dropout):
    def forward(self, signal: Tensor) -> Tensor:
        """Zero whole positions of `[n, D, 1, length]`."""
        if not (self.training and self.p):
            return signal
        return signal * super().forward(signal.new_ones(len(signal), 1, 1, signal.shape[3]))
