add_folder_library(core USES Threads::Threads m PACKAGES glib-2.0 libxxhash libdeflate libisal json-c)
