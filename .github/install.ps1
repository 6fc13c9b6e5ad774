# Installs goalify and goal-hook in ~\.local\bin, or in GOALIFY_BIN_DIR. It changes nothing else.
# It is one script block, so that under `iex` it leaves the user's session as it was.
& {
    # The release workflow fills these in.
    $version = '@VERSION@'
    $downloads = '@DOWNLOADS@'

    $ErrorActionPreference = 'Stop'
    if ($downloads.StartsWith('@')) { throw "goalify: this is the installer's template; use the install.ps1 of a release" }
    if ($env:OS -ne 'Windows_NT') { throw 'goalify: this installer is for Windows; use install.sh' }

    # Windows on Arm runs this build too.
    $name = "goalify-$version-x86_64-pc-windows-msvc"
    $folder = $env:GOALIFY_BIN_DIR
    if (-not $folder) { $folder = [IO.Path]::Combine($HOME, '.local', 'bin') }
    $folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($folder)

    $web = New-Object Net.WebClient
    try {
        $sums = $web.DownloadString("$downloads/SHA256SUMS")
        $archive = $web.DownloadData("$downloads/$name.zip")
    } catch {
        throw "goalify: cannot download from ${downloads}; check the connection. $_"
    }
    $sum = [BitConverter]::ToString([Security.Cryptography.SHA256]::Create().ComputeHash($archive)) -replace '-'
    if (($sums -split '\r?\n') -notcontains "$sum  $name.zip") {
        throw "goalify: $name.zip does not match its checksum, so nothing was installed; try again"
    }

    Add-Type -AssemblyName System.IO.Compression, System.IO.Compression.FileSystem
    $zip = [IO.Compression.ZipArchive]::new([IO.MemoryStream]::new($archive))
    try {
        $null = [IO.Directory]::CreateDirectory($folder)
        foreach ($program in 'goalify.exe', 'goal-hook.exe') {
            $place = [IO.Path]::Combine($folder, $program)
            [IO.Compression.ZipFileExtensions]::ExtractToFile($zip.GetEntry("$name/$program"), "$place.new", $true)
            Move-Item -LiteralPath "$place.new" -Destination $place -Force
        }
    } catch {
        throw "goalify: cannot write to ${folder}; end any running goalify, or set GOALIFY_BIN_DIR to another folder. $_"
    }

    "Installed goalify $version in $folder."
    if (($env:PATH -split [IO.Path]::PathSeparator) -notcontains $folder) {
        "Add that folder to Path, under 'Edit environment variables for your account', and open a new terminal."
    }
    'Next, run: goalify install'
}
