// Who may be followed. siteif/tracking/script.py joins these files in one scope and supplies `settings`.

const script = document.currentScript;
const options = script.dataset;
const refusesTracking = navigator.globalPrivacyControl || navigator.doNotTrack === "1";
let user = options.user;

// Browsers may refuse storage by throwing. Then a value is undefined, and null when merely absent.
function stored(area, name, value) {
  const key = `siteif:${settings.key}:${name}`;
  try {
    if (value) window[area].setItem(key, value);
    else if (value === null) window[area].removeItem(key);
    return window[area].getItem(key);
  } catch {}
}

// The visitor's secret, or "no". Read afresh each time, as another tab may have changed it.
const choice = (value) => stored("localStorage", "visitor", value);

const randomHex = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, 0)).join("");

// "granted", "denied", "unasked", or "unavailable" when no answer could be honoured.
function consentState() {
  const value = choice();
  if (refusesTracking || value === undefined) return "unavailable";
  return value === "no" ? "denied" : value ? "granted" : "unasked";
}

function identity() {
  if (!settings.ask && consentState() === "unasked") choice(randomHex());
  return consentState() === "granted" ? { visitor: choice(), user: user || undefined } : {};
}
