// What probing a device found out about its arithmetic. docs/guide/calibration.md describes the file.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "ascsim/settings.h"
#include "ascsim/soc.h"

namespace ascsim {

inline constexpr int kProfileFormatVersion = 2;

struct DeviceProfile {
  uint32_t architecture = FindSoc().architecture->number;
  std::map<std::string, std::string> device;       // Such as the chip and the toolkit.
  NumericModel numerics;                           // Its labels come from the two fields below.
  std::map<std::string, std::string> measured;     // By behaviour: what supports it.
  std::map<std::string, std::string> unexplained;  // By behaviour: how the device departs from every candidate.
};

// Throws Error, naming the place, for a newer format and for anything that is no profile.
DeviceProfile LoadProfile(const std::filesystem::path& file);

// In the oldest version of the format that can hold it.
std::string FormatProfile(const DeviceProfile& profile);

// Throws Error if the file holds anything else.
void SaveProfile(const DeviceProfile& profile, const std::filesystem::path& file);

// The built-in profile "ieee": Div, Exp, Ln and Sqrt are correctly rounded.
DeviceProfile IeeeProfile();

// The built-in profile or the file that the setting `profile` names, or null.
std::shared_ptr<const DeviceProfile> ChosenProfile(const Settings& settings);

// The chip with the profile's arithmetic. What it measured is `measured`, and what it could not explain is `assumed`.
// So is a float function that it computes in another way than the chip, unless it measured that.
// Throws Error for a chip of another architecture.
Soc WithProfile(Soc soc, const DeviceProfile& profile);

}  // namespace ascsim
