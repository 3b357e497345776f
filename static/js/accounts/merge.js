import { leaveFor, onSubmit } from "../common/acting.js";
import { post } from "../common/api.js";
import { find, pageData } from "../common/dom.js";

onSubmit(find("#merge"), async () => {
  await post("wechat/merge");
  await leaveFor(pageData("next"));
});
