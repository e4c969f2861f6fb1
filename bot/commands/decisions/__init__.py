"""The handlers that record, correct, forecast, review and score decisions."""

from bot.commands.decisions import (
    check_ins,
    correcting,
    digest,
    forecasting,
    frames,
    listing,
    memo,
    recording,
    replacing,
    tripwires,
)
from bot.routing.routes import Routes

routes = Routes()
for part in (recording, correcting, replacing, forecasting, check_ins, listing, memo, frames, digest, tripwires):
    routes.include(part.routes)
