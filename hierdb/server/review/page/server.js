// Calls to the server, with the token from this page's own address.

import { call } from "../page/common.js";

export const send = (endpoint, options) =>
  call(endpoint, { ...options, headers: { authorization: `Bearer ${location.hash.slice(1)}` } });

export const ask = async (endpoint, options) => (await send(endpoint, options)).json();
