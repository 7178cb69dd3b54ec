import { stored } from "../../shared/src/stored";

export const session = stored("souk.admin.session");
