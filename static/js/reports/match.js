/** 举报 on the page of a finished match. */

import { fill, find, pageData } from "../common/dom.js";
import { reportLink } from "./link.js";

fill(find("#report"), reportLink(pageData("report-subject")));
