// On the pages that hand something back to an LMS.

document.querySelector("form[data-send]")?.submit();

// The standard's message that ends a dynamic registration. It holds nothing private.
if (document.querySelector("[data-registered]")) {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}
