from tests.fakes.telegram import ADA


def message_of(bot, call, chat=ADA):
    """The one message with a council seat's answer. The closing, which has the buttons, quotes the chair's."""
    (message,) = [each for each in bot.messages(chat) if call.answer in each.text and not each.buttons]
    return message
