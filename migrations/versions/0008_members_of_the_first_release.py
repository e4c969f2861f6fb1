"""Release 0.1.0 let in ids that Telegram shares among senders, and did not record who made an invitation."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

SHARED_IDS = (1087968824, 136817688, 777000)

members = sa.table("members", sa.column("user_id", sa.BigInteger), sa.column("owner", sa.Boolean))
invites = sa.table("invites", sa.column("invited_by", sa.BigInteger), sa.column("expires_at"))
sign_ins = sa.table("sign_ins", sa.column("user_id", sa.BigInteger))


def upgrade() -> None:
    db = op.get_bind()
    # An invitation must end with its maker's membership. Those in COUNCIL_ALLOWED_USERS have no row here.
    owners = db.scalars(sa.select(members.c.user_id).where(members.c.owner)).all()
    unsigned = invites.c.invited_by.is_(None) & invites.c.expires_at.is_not(None)
    if len(owners) == 1:
        db.execute(invites.update().where(unsigned).values(invited_by=owners[0]))
    elif owners:
        db.execute(invites.delete().where(unsigned))

    db.execute(members.delete().where(members.c.user_id.in_(SHARED_IDS)))
    db.execute(invites.delete().where(invites.c.invited_by.in_(SHARED_IDS)))
    db.execute(sign_ins.delete().where(sign_ins.c.user_id.in_(SHARED_IDS)))
