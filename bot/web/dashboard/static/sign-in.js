// Telegram puts the signed data after the #, which a browser never sends. This is the dashboard's only script.
const signed = new URLSearchParams(location.hash.slice(1)).get("tgWebAppData");
if (signed) {
  history.replaceState(null, "", location.pathname);
  document.forms[0].init_data.value = signed;
  document.forms[0].submit();
}
