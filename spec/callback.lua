handle "LogCallbackHandle" {
  doc = "A function that receives the driver's log until the handle is released.",
  raw = "CUlogsCallbackHandle",
}

handle "NotificationHandle" {
  doc = "A function that receives a device's notifications until the handle is released.",
  raw = "CUasyncCallbackHandle",
}

factory "register_log_callback" {
  doc = "Has the driver call `callback` with each log message, and with `user_data`.",
  returns = "LogCallbackHandle",
  params = { "CUlogsCallback callback", "HostObject user_data" },
  optional = { "user_data" },
  create = "cuLogsRegisterCallback(callback, user_data, out)",
}

factory "register_notification_callback" {
  doc = "Has the driver call `callback` with each notification of a device, and with `user_data`.",
  returns = "NotificationHandle",
  params = { "CUdevice device", "CUasyncCallback callback", "HostObject user_data" },
  optional = { "user_data" },
  create = "cuDeviceRegisterAsyncNotification(device, callback, user_data, out)",
}
