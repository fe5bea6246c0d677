// npm's oidc-provider with its own sign-in pages. Any password works for any login.
import Provider from "oidc-provider";

const [issuer, client] = process.argv.slice(2);

const provider = new Provider(issuer, {
  clients: [JSON.parse(client)],
  pkce: { required: () => true },
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  findAccount: (_, login) => ({
    accountId: login,
    claims: () => ({
      sub: login,
      email: `${login}@school.example`,
      email_verified: login !== "unverified",
    }),
  }),
});

// Its pages would load a font from the internet, and a missing icon is an error in the browser.
provider.use(async (context, next) => {
  await next();
  if (context.path === "/favicon.ico") context.status = 204;
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/g, "");
});

provider.listen(new URL(issuer).port, "127.0.0.1");
