api "vulkan" {
  header = "vulkan/vulkan.h",
  files = { "libvulkan.so.1" },
  status = "VkResult",
  success = "VK_SUCCESS",
  fails_if_negative = true,
  statuses = {
    VK_ERROR_OUT_OF_HOST_MEMORY = "CUDA_ERROR_OUT_OF_MEMORY",
    VK_ERROR_OUT_OF_DEVICE_MEMORY = "CUDA_ERROR_OUT_OF_MEMORY",
  },
}

resource "Vulkan device" {
  api = "vulkan",
  type = "VkDevice",
  lives_in_context = false,
  needs_hardware = "a Vulkan device",
  made_by = { { "vkCreateDevice(physical, info, allocator, out)" } },
  ended_by = {
    {
      "vkDestroyDevice(it, allocator)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

resource "Vulkan buffer" {
  api = "vulkan",
  type = "VkBuffer",
  lives_in_context = false,
  needs_hardware = "a Vulkan device",
  made_by = {
    { "vkCreateBuffer(device, info, allocator, out)", parents = { device = "Vulkan device" } },
  },
  ended_by = {
    {
      "vkDestroyBuffer(device, it, allocator)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

handle "VkDeviceHandle" { doc = "A device.", raw = "VkDevice" }
handle "VkBufferHandle" { doc = "A buffer.", raw = "VkBuffer" }

factory "create_vk_device" {
  doc = "Creates a device.",
  returns = "VkDeviceHandle",
  params = { "VkPhysicalDevice physical", "const VkDeviceCreateInfo *info" },
  create = "vkCreateDevice(physical, info, NULL, out)",
}

factory "create_vk_buffer" {
  doc = "Creates a buffer.",
  returns = "VkBufferHandle",
  params = { "VkDeviceHandle h_device", "const VkBufferCreateInfo *info" },
  create = "vkCreateBuffer(h_device, info, NULL, out)",
}
