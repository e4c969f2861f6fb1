"""Prometheus metrics. Counters are this process's own; gauges describe the whole installation."""

from decimal import Decimal

from prometheus_client import CollectorRegistry, Counter, Gauge, generate_latest

from bot.runs.lifecycle import Ended, TurnEnded
from bot.store import audit, backlog, ledger
from bot.store.database import Database

ENDINGS = ("completed", "failed", "cancelled", "refused")
QUANTILES = (0.5, 0.95, 1)


class Metrics:
    """The answer to /metrics."""

    def __init__(self, db: Database, budget: Decimal) -> None:
        self._db, self._budget, self._registry = db, budget, CollectorRegistry()
        runs = self._counter("runs", "Runs that ended in this process.", "status")
        turns = self._counter("turns", "Turns that ended in this process.", "status")
        spend = self._counter("spend_usd", "Dollars charged by this process.")
        for counter, statuses in ((runs, ENDINGS), (turns, set(audit.STATUSES) - {"running"})):
            for status in sorted(statuses):
                counter.labels(status)  # from zero, or a rate would miss the first
        db.listen(Ended, lambda ended: runs.labels(ended.status).inc())
        db.listen(TurnEnded, lambda ended: turns.labels(ended.status).inc())
        db.listen(ledger.Spent, lambda spent: spend.inc(float(spent.cost)))
        self._money = self._gauge("budget_usd", "Today's budget.", "part")
        self._open = self._gauge("open_runs", "Runs that have not ended.", "status")
        self._depth = self._gauge("queue_depth", "Updates, runs and messages that wait their turn.", "queue")
        self._delay = self._gauge("delivery_delay_seconds", "From posted to shown, over five minutes.", "quantile")
        self._oldest = self._gauge("oldest_undelivered_seconds", "How long the oldest unsent message has waited.")
        self._workers = self._gauge("workers", "Live processes that run councils, the bot included.")

    async def exposition(self) -> bytes:
        balance, now = await self._db.look(ledger.balance, self._budget), await self._db.look(backlog.measure)
        for part, dollars in {"spent": balance.spent, "held": balance.held, "left": balance.left}.items():
            self._money.labels(part).set(float(dollars))
        for status, count in now.runs.items():
            self._open.labels(status).set(count)
        for queue, depth in {"inbox": now.updates, "runs": now.runs["queued"], "outbox": now.messages}.items():
            self._depth.labels(queue).set(depth)
        delays = sorted(now.delays) or [0]
        for quantile in QUANTILES:
            self._delay.labels(quantile).set(delays[round(quantile * (len(delays) - 1))])
        self._oldest.set(now.longest_wait)
        self._workers.set(now.workers)
        return generate_latest(self._registry)

    def _counter(self, name: str, about: str, *labels: str) -> Counter:
        return Counter(name, about, labels, namespace="council", registry=self._registry)

    def _gauge(self, name: str, about: str, *labels: str) -> Gauge:
        return Gauge(name, about, labels, namespace="council", registry=self._registry)
