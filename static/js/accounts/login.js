import { leaveFor, onSubmit } from "../common/acting.js";
import { post } from "../common/api.js";
import { find, pageData } from "../common/dom.js";
import { offerToShowPasswords } from "./passwords.js";

offerToShowPasswords();
onSubmit(find("#login"), async (fields) => {
  await post("auth/login", { ...fields, token: false });
  await leaveFor(pageData("next"));
});
