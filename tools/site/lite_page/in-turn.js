// Added to the end of JupyterLite's service worker, through which the kernels reach their files.
// It takes a tab's next reply for the answer to every open request, which crashes a kernel when
// two ask at once. So a tab's requests go one at a time.

const GIVE_WAY_AFTER = 10000; // ms. A request that fails is never answered.
const lastOfTab = new Map();
const askAtOnce = broadcastOne;

broadcastOne = async (request, url) => {
  if (!url.pathname.includes("/api/drive")) return askAtOnce(request, url); // input() waits for the reader
  const { browsingContextId: tab } = await request.clone().json();
  const turn = lastOfTab.get(tab) ?? Promise.resolve();
  const reply = turn.then(() => askAtOnce(request, url));
  const overdue = turn.then(() => new Promise((resolve) => setTimeout(resolve, GIVE_WAY_AFTER)));
  lastOfTab.set(tab, Promise.race([reply.catch(() => null), overdue]));
  return reply;
};
