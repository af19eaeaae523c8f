// Moves the ticket from the address into a form, and so opens the visitor's own page.
const form = document.forms[0];
form.ticket.value = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
form.submit();
